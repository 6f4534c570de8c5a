// CRF++'s text model: five blocks between empty lines, of settings, labels, templates, features and weights.

import { InputError, ModelError } from '../../../bindings/errors';
import type { Model } from '../../analysis/types';
import type { Row } from '../../analysis/weights/rows';
import { parseDecimal } from '../../base/decimals';
import { refuseOptions } from '../../base/no-options';
import { count, describe } from '../../base/values';
import { tagger } from '../../structures/tagger/index';
import type { Tagger } from '../../structures/tagger/types';
import { parseTemplates } from '../../text/templates';
import { importedModel, isUsableWeight } from './imported-model';

const VERSION = 100;
const BLOCKS = ['settings', 'labels', 'templates', 'features', 'weights'];

/** What CRF++ keeps in a template, whereas no token of its data can hold it. */
const BLANKS = /[ \t\r]/g;

interface Block {
  /** The number of the first line, from 1. */
  readonly start: number;
  readonly lines: string[];
}

const fault = (line: number, reason: string): ModelError =>
  new ModelError(`line ${line} of the CRF++ model: ${reason}`);

/**
 * Our templates are trimmed and may end in a comment, while CRF++ reads all of a line. So in templates and
 * features alike each blank becomes its Unicode picture (␠, ␉ or ␍), which is plain text to both.
 */
const showBlanks = (text: string): string =>
  text.replace(BLANKS, (blank) => String.fromCharCode(0x2400 + blank.charCodeAt(0)));

const toNumber = (text: string): number => parseDecimal(text.trim()) ?? Number.NaN;

function splitBlocks(text: string): Block[] {
  if (!/^\s*version:/.test(text)) {
    throw new ModelError(
      'this is not a CRF++ text model: it does not start with "version:"; crf_learn -t writes one, as MODEL.txt',
    );
  }
  // A CR after the version or a weight ends lines. Otherwise it came from the template file, and is in features.
  const ending = /^(version: \d+|-?\d+\.\d+) *\r/m.test(text) ? /\r?\r?\n|\r/ : '\n';
  const blocks: Block[] = [];
  let open: Block | undefined;
  text.split(ending).forEach((line, index) => {
    if (/^[ \t\r]*$/.test(line)) open = undefined;
    else if (open !== undefined) open.lines.push(line);
    else {
      open = { start: index + 1, lines: [line] };
      blocks.push(open);
    }
  });
  if (blocks.length === BLOCKS.length) return blocks;
  throw new ModelError(
    `the CRF++ model is truncated or damaged: it has ${count(blocks.length, 'block')} of lines, ` +
      `and should have five: ${BLOCKS.join(', ')}`,
  );
}

function readSetting({ start, lines }: Block, name: string, isValid: (value: number) => boolean): number {
  const index = lines.findIndex((line) => line.trimStart().startsWith(`${name}:`));
  if (index < 0) throw fault(start, `the settings lack ${name}`);
  const value = toNumber(lines[index].trimStart().slice(name.length + 1));
  if (!isValid(value)) throw fault(start + index, `the setting ${describe(lines[index])} cannot be used`);
  return value;
}

function readLabels({ start, lines }: Block): string[] {
  const labels = new Set<string>();
  lines.forEach((line, index) => {
    labels.add(line.replace(BLANKS, ''));
    if (labels.size <= index) throw fault(start + index, `the label ${describe(line)} is listed twice`);
  });
  return [...labels];
}

/** The line as a template of ours that expands alike, or the reason why there is none. */
function convertTemplate(line: string, columns: number): string {
  const text = showBlanks(line);
  const [template] = parseTemplates(text);
  if (template.text !== text || template.macros.some(({ transform }) => transform !== 'x'))
    throw new InputError(`the template ${describe(line)} would not mean here what it means to CRF++`);
  if (template.macros.some(({ column }) => column >= columns))
    throw new InputError(`the template ${describe(line)} names a column beyond xsize`);
  return text;
}

function readTemplates({ start, lines }: Block, columns: number): string {
  const templates = lines.map((line, index) => {
    try {
      return convertTemplate(line, columns);
    } catch (error) {
      throw error instanceof InputError ? fault(start + index, error.reason) : error;
    }
  });
  return `${templates.join('\n')}\n`;
}

function readWeights({ start, lines }: Block, expected: number, scale: number): Float32Array {
  if (lines.length !== expected) {
    throw new ModelError(
      `the CRF++ model is truncated or damaged: it has ${count(lines.length, 'weight')}, and maxid says ${expected}`,
    );
  }
  return new Float32Array(lines.length).map((_, index) => {
    const weight = scale * toNumber(lines[index]);
    if (!isUsableWeight(weight))
      throw fault(start + index, `${describe(lines[index])} is not a usable weight`);
    return weight;
  });
}

/** A line is the index of a feature's first weight, a space and its text. It has L weights if U, and L² if B. */
function readFeatures(block: Block, weights: Float32Array, labelCount: number, blanks: Set<string>): Row[][] {
  const tables: Row[][] = [[], []];
  const seen = new Set<string>();
  const isTaken = new Uint8Array(weights.length);
  const states = new Int32Array(Math.min(labelCount ** 2, weights.length)).map((_, state) => state);
  block.lines.forEach((line, index) => {
    const refuse = (reason: string): never => {
      throw fault(block.start + index, `${describe(line)} ${reason}`);
    };
    const [, base, text] = /^(\d+) ([UB].*)$/s.exec(line) ?? refuse('is not a number and a feature');
    const key = showBlanks(text);
    if (text.match(BLANKS)?.some((blank) => !blanks.has(blank))) refuse('has a blank that no template has');
    if (seen.add(key).size <= index) refuse('repeats a feature');
    const table = text[0] === 'U' ? 0 : 1;
    const [first, size] = [Number(base), labelCount ** (table + 1)];
    if (first + size > weights.length) refuse('points past the last weight');
    if (isTaken.subarray(first, first + size).includes(1)) refuse('shares weights with another feature');
    isTaken.fill(1, first, first + size);
    tables[table].push({
      key,
      states: states.subarray(0, size),
      values: weights.subarray(first, first + size),
    });
  });
  if (isTaken.includes(0))
    throw fault(block.start, `no feature has weight ${isTaken.indexOf(0)}; is a line missing?`);
  return tables;
}

/**
 * Opens the text model that CRF++'s `crf_learn -t` writes, as a tagger without a scheme. It reads the first
 * `model.columns` columns of a token, up to the last that a template uses, and passes over any others.
 */
export function importCrfpp(text: string): Model<Tagger>;
export function importCrfpp(text: string, options?: unknown): Model<Tagger> {
  refuseOptions('importCrfpp', options);
  if (typeof text !== 'string')
    throw new ModelError(`importCrfpp takes the text of a model, as a string, not ${describe(text)}`);
  const [settings, labelBlock, templateBlock, features, weightBlock] = splitBlocks(
    text.replace(/^\uFEFF/, ''),
  );
  readSetting(settings, 'version', (version) => version === VERSION);
  const scale = readSetting(settings, 'cost-factor', (factor) => factor > 0 && factor < Infinity);
  const columns = readSetting(settings, 'xsize', (size) => Number.isInteger(size) && size > 0);
  const labels = readLabels(labelBlock);
  const templates = readTemplates(templateBlock, columns);
  const weights = readWeights(weightBlock, readSetting(settings, 'maxid', Number.isInteger), scale);
  const blanks = new Set(templateBlock.lines.join('').match(BLANKS));
  const tables = readFeatures(features, weights, labels.length, blanks);
  const schema = { labels, dense: [], columns, extraColumns: true, resolved: { templates, scheme: 'none' } };
  return importedModel(tagger({ scheme: 'none', templates }), schema, tables) as Model as Model<Tagger>;
}
