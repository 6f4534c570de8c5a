// The attributes of words and of spans. A model saves the templates of both, so the built-in ones may change.

import { InputError } from '../../../bindings/errors';
import type { PacketWriter } from '../../../bindings/packet';
import { describe } from '../../base/values';
import { columnTemplates } from '../../text/built-in-templates';
import { parseTemplates, shape } from '../../text/templates';
import type { TextForm } from '../../text/text-form';

const TEXT = `
U:bias
Ul-1:%lower[-1,0]
Ul:%lower[0,0]
Ul+1:%lower[1,0]
Us-1:%shape[-1,0]
Us:%shape[0,0]
Us+1:%shape[1,0]`;

/** What stands in for a tag where there is only the text. */
const SPELLING = `
Ul-2:%lower[-2,0]
Ul+2:%lower[2,0]
Up2:%prefix[0,0,2]
Ux1:%suffix[0,0,1]
Ux2:%suffix[0,0,2]
Ux3:%suffix[0,0,3]
Ux2-1:%suffix[-1,0,2]
Ux2+1:%suffix[1,0,2]`;

export const wordTemplates = (columns: number): string =>
  [TEXT.trim(), ...(columns === 1 ? [SPELLING.trim()] : columnTemplates(columns))].join('\n');

export function checkWordTemplates(source: string): void {
  const pair = parseTemplates(source).find(({ kind }) => kind === 'B');
  if (pair === undefined) return;
  const reason = `the template ${describe(pair.text)} weighs neighbouring labels, which a grammar's rules do; keep only U templates`;
  throw new InputError(reason, { line: pair.line });
}

/** In the order of their bits, as in assembly/structures/grammar/grammar-sites.ts. */
const FIELDS = ['before', 'first', 'last', 'after', 'width'];

export const SPAN_TEMPLATES = [
  ['width'],
  ['first', 'last'],
  ['before', 'after'],
  ['before', 'last'],
  ['first', 'after'],
  ['first', 'width'],
  ['last', 'width'],
].map((fields) => fields.reduce((bits, field) => bits | (1 << FIELDS.indexOf(field)), 0));

/** Such as `first/last:DT/NN`. */
export const spanAttributeName = (key: string): string =>
  `${FIELDS.filter((_, bit) => (key.charCodeAt(0) >> bit) & 1).join('/')}:${key.slice(2)}`;

// Saved models depend on what follows, so it can never change.

const MAX_CLASS_LENGTH = 24;
const WIDTH_STEPS = [6, 8, 11, 16, 21, 31];

function widthName(width: number): string {
  const step = WIDTH_STEPS.filter((least) => least <= width).pop();
  return step === undefined ? `${width}` : `${step}+`;
}

/** A span knows each word by its class: its second column, or else the shape of its text. */
export function writeSpanFields(
  packet: PacketWriter,
  templates: readonly number[],
  cells: readonly (readonly string[])[],
  form: TextForm,
): void {
  packet.ints([templates.length, ...templates]);
  packet.text('_B-1');
  for (const [text, tag] of cells)
    packet.text((tag === undefined ? shape(form.normal(text)) : form.normal(tag)).slice(0, MAX_CLASS_LENGTH));
  packet.text('_B+1');
  for (let width = 1; width <= cells.length; width++) packet.text(widthName(width));
}
