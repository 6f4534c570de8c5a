// The lines and columns of CoNLL-U, and of CoNLL-U Plus, whose first line names its columns.

import { InputError } from '../../../bindings/errors';
import { Lines } from '../../base/lines';
import { count, describe } from '../../base/values';
import type { Emit, LineParser, Source } from '../format';
import { type LabelRule, type Prediction, question, showFigure } from '../shared/answers';
import { fitsLabel, splitCells } from '../shared/cells';
import { afterOpening, linesOf, parseLines, withPlaces } from '../shared/line-parser';
import { isBlankOrComment } from '../shared/recognition';

const STANDARD_COLUMNS = ['id', 'form', 'lemma', 'upos', 'xpos', 'feats', 'head', 'deprel', 'deps', 'misc'];
export const UNSPECIFIED = '_';

export interface Word {
  readonly line: number;
  readonly cells: readonly string[];
}

/** The lines up to and including an empty one. Comments, multiword tokens and empty nodes are not words. */
interface Sentence {
  /** The number of the first line. */
  readonly line: number;
  readonly lines: string[];
  readonly words: Word[];
}

/** Writes a prediction into the cells of a word, and may give its probability. */
export type EditWord = (cells: string[], position: number) => number | undefined;
type Editor = (prediction: Prediction, wordCount: number) => EditWord;

function namesIn(comment: string): string[] | undefined {
  const list = /^#\s*global\.columns\s*=(.*)/.exec(comment)?.[1];
  return list?.trim().toLowerCase().split(/\s+/);
}

function declaredColumns(text: string): string[] | undefined {
  const lines = new Lines(text);
  for (let line = lines.next(); line !== undefined && isBlankOrComment(line); line = lines.next()) {
    const names = namesIn(line.trim());
    if (names !== undefined) return names;
  }
  return undefined;
}

export const rule: LabelRule = { format: 'conllu', fits: fitsLabel };

function withProbability(misc: string, probability: number): string {
  const others = misc.split('|').filter((note) => !/^(_?$|Probability=)/.test(note));
  return [...others, `Probability=${showFigure(probability)}`].join('|');
}

const wrongWidth = (line: string, found: number, width: number): InputError =>
  new InputError(
    `${describe(line)} has ${count(found, 'column')}, but a CoNLL-U line has ${width}, ` +
      'separated by tabs, or is a comment that starts with #',
  );

export class ConlluText {
  /** In lower case. */
  readonly columns: readonly string[];
  readonly #id: number;
  readonly #form: number;

  constructor(private readonly source: Source) {
    this.columns = declaredColumns(source.text) ?? STANDARD_COLUMNS;
    this.#id = this.columns.indexOf('id');
    this.#form = this.indexOf('form');
  }

  /** The place of a column that the file must have. */
  indexOf(name: string): number {
    const index = this.columns.indexOf(name);
    if (index >= 0) return index;
    throw new InputError(`global.columns lacks ${name.toUpperCase()}`, { file: this.source.file });
  }

  /** Whether the file has this column, and some word a value in it. */
  isFilled(name: string): boolean {
    const index = this.columns.indexOf(name);
    for (const { words } of index < 0 ? [] : this.sentences())
      if (words.some(({ cells }) => cells[index] !== UNSPECIFIED)) return true;
    return false;
  }

  sentences(): Iterable<Sentence> {
    return parseLines(this.source.text, (emit) => this.parser(emit));
  }

  /** For the lines of this text, or of the file that it opens. */
  parser(emit: (sentence: Sentence) => void): LineParser {
    const width = this.columns.length;
    let sentence: Sentence = { line: 1, lines: [], words: [] };
    const add = (source: string, line: number): void => {
      const content = source.trim();
      sentence.lines.push(source);
      // Where the FORM comes first, a word may start with # too.
      const isComment =
        content.startsWith('#') && (this.#form > 0 || source.split('\t').length !== width || width === 1);
      const names = isComment ? namesIn(content) : undefined;
      if (names !== undefined && `${names}` !== `${this.columns}`)
        throw new InputError('global.columns must come first, and cannot change within a file');
      // That line stands apart from its sentence, so that it stays first when the sentence is repeated.
      if (content === '' || (names !== undefined && sentence.words.length === 0)) {
        emit(sentence);
        sentence = { line: line + 1, lines: [], words: [] };
      } else if (!isComment) {
        const cells = splitCells(source, width, width);
        if (cells.length !== width) throw wrongWidth(source, cells.length, width);
        if (/^\d+[-.]\d+$/.test(cells[this.#id])) return;
        this.#checkWord(cells, sentence.words.length + 1);
        sentence.words.push({ line, cells });
      }
    };
    return withPlaces(this.source.file, { add, end: () => emit(sentence) });
  }

  /** Emits a question for each sentence, and lets other lines pass. */
  answer(emit: Emit, inputOf: (words: Word[]) => unknown, editor: Editor, rule?: LabelRule): LineParser {
    return this.parser((sentence) => {
      const { lines, words } = sentence;
      if (words.length === 0) return emit(lines.map((line) => `${line}\n`).join(''));
      const write = (prediction: Prediction): string => this.#rewrite(sentence, prediction, editor);
      emit(question(inputOf(words), { file: this.source.file, lineOf: linesOf(words), rule }, write));
    });
  }

  #rewrite({ line: first, lines, words }: Sentence, prediction: Prediction, editor: Editor): string {
    const edit = editor(prediction, words.length);
    const written = [...lines];
    for (const [position, word] of words.entries()) {
      const cells = [...word.cells];
      const probability = edit(cells, position);
      if (probability !== undefined) {
        const misc = this.indexOf('misc');
        cells[misc] = withProbability(cells[misc], probability);
      }
      written[word.line - first] = cells.join('\t');
    }
    if (prediction.note !== undefined) {
      written.unshift(`# ${prediction.note}`);
      // The last sentence of a file may lack the empty line that keeps its copies apart.
      if (written[written.length - 1].trim() !== '') written.push('');
    }
    return `${written.join('\n')}\n`;
  }

  #checkWord(cells: readonly string[], expectedId: number): void {
    const id = cells[this.#id];
    if (id !== undefined && id !== String(expectedId)) {
      const hint = id === '1' ? '; an empty line must come between sentences' : '';
      throw new InputError(
        `the ID is ${describe(id)}, but this is word ${expectedId} of its sentence${hint}`,
      );
    }
    if (cells[this.#form] === '') throw new InputError('the FORM is empty');
  }
}

/** A parser for a file that arrives line by line, made once its columns are known. */
export const afterColumns = (
  file: string | undefined,
  open: (conllu: ConlluText) => LineParser,
): LineParser =>
  afterOpening(
    (line) => !isBlankOrComment(line) || namesIn(line.trim()) !== undefined,
    (text) => open(new ConlluText({ file, text })),
  );
