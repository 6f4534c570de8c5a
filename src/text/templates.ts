import { InputError } from '../../bindings/errors';
import { lazyPattern } from '../base/lazy-pattern';
import type { OptionSpec } from '../base/option-specs';
import { describe } from '../base/values';
import type { TextForm } from './text-form';

export const templatesOption: OptionSpec = {
  type: 'text',
  help: 'feature templates in CRF++ syntax (by default a built-in set)',
};

/** How far a macro may look, as in CRF++. */
const REACH = 8;

/** A string worked out from one column of a token. */
export interface Field {
  readonly column: number;
  readonly transform: keyof typeof TRANSFORMS;
  /** The length of an affix, in code points. */
  readonly size: number;
}

export interface Macro extends Field {
  readonly offset: number;
}

export interface Template {
  /** `U` weighs a label, `B` a label and the one before it. */
  readonly kind: 'U' | 'B';
  readonly line: number;
  readonly text: string;
  /** The text around the macros, so one more than there are of those. */
  readonly literals: readonly string[];
  readonly macros: readonly Macro[];
}

const SHAPES: readonly (readonly [() => RegExp, string])[] = [
  [lazyPattern(String.raw`\p{Ll}`), 'a'],
  [lazyPattern(String.raw`[\p{Lu}\p{Lt}]`), 'A'],
  [lazyPattern(String.raw`\p{Nd}`), '0'],
  [lazyPattern(String.raw`\p{M}`), ''],
  [lazyPattern(String.raw`\p{sc=Han}`), 'h'],
  [lazyPattern(String.raw`\p{sc=Hiragana}`), 'i'],
  [lazyPattern(String.raw`\p{scx=Katakana}(?<=\p{L})`), 'k'],
  [lazyPattern(String.raw`\p{L}`), 'x'],
];

function shapeOfCharacter(character: string): string {
  if (character >= 'a' && character <= 'z') return 'a';
  return SHAPES.find(([pattern]) => pattern().test(character))?.[1] ?? character;
}

/** Letters and digits become their class; a run is cut to two, or to six for digits. */
export function shape(text: string): string {
  let [result, previous, run] = ['', '', 0];
  for (const character of text) {
    const symbol = shapeOfCharacter(character);
    if (symbol === '') continue;
    run = symbol === previous ? run + 1 : 1;
    previous = symbol;
    if (run <= (symbol === '0' ? 6 : 2)) result += symbol;
  }
  return result;
}

function prefix(text: string, size: number): string {
  let end = 0;
  for (let left = size; left > 0 && end < text.length; left--)
    end += (text.codePointAt(end) as number) > 0xffff ? 2 : 1;
  return text.slice(0, end);
}

function suffix(text: string, size: number): string {
  let start = text.length;
  for (let left = size; left > 0 && start > 0; left--)
    start -= (text.codePointAt(start - 2) ?? 0) > 0xffff ? 2 : 1;
  return text.slice(start);
}

// Saved models name these, so what each returns can never change.
const TRANSFORMS = {
  x: (text: string): string => text,
  lower: (text: string, _size: number, form: TextForm): string => form.lower(text),
  shape,
  prefix,
  suffix,
};

/** `text` is a cell that is already in this form. */
export const applyField = ({ transform, size }: Field, text: string, form: TextForm): string =>
  TRANSFORMS[transform](text, size, form);

const MACRO =
  /%(?:(x|lower|shape)\[ *([+-]?\d+) *, *(\d+) *\]|(prefix|suffix)\[ *([+-]?\d+) *, *(\d+) *, *([1-9]\d*) *\])/g;

function parseLine(text: string, line: number): Template {
  const refuse = (reason: string): never => {
    throw new InputError(`the template ${describe(text)} ${reason}`, { line });
  };
  const kind = text[0];
  if (kind !== 'U' && kind !== 'B') return refuse('must start with U or B, or with # if it is a comment');
  const literals: string[] = [];
  const macros: Macro[] = [];
  let end = 0;
  for (const match of text.matchAll(MACRO)) {
    const [transform, offset, column, size = 0] = match.slice(1).filter((group) => group !== undefined);
    if (Math.abs(Number(offset)) > REACH) refuse(`looks more than ${REACH} tokens away`);
    literals.push(text.slice(end, match.index));
    macros.push({
      transform: transform as Field['transform'],
      offset: Number(offset),
      column: Number(column),
      size: Number(size),
    });
    end = match.index + match[0].length;
  }
  literals.push(text.slice(end));
  if (literals.some((literal) => literal.includes('%'))) {
    refuse(
      'has a % that is none of %x[row,column], %lower[r,c], %shape[r,c], %prefix[r,c,n] and %suffix[r,c,n]',
    );
  }
  if (literals.slice(1).some((literal) => /\s(B$|[UB]\w*:)/.test(literal)))
    refuse('seems to be several templates; put one on each line');
  // "Basic features" is a title, though CRF++ would make a second transition table of it.
  if (macros.length === 0 && /\s/.test(text))
    refuse('has spaces and no macro; if it is a comment, start it with #');
  return { kind, line, text, literals, macros };
}

export function parseTemplates(source: string): Template[] {
  const templates = source.split(/\r\n|\r|\n/).flatMap((raw, index) => {
    const text = raw.replace(/\s#.*/, '').trim();
    return text === '' || text.startsWith('#') ? [] : [parseLine(text, index + 1)];
  });
  if (templates.length === 0)
    throw new InputError('there are no templates, only comments and empty lines', { line: 1 });
  return templates;
}
