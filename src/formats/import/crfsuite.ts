// CRFsuite's binary model: a header, a chunk of features, and a dictionary each of labels and attributes.
// Integers are little-endian u32, and nothing is aligned. The file has no checksum.

import { textDecode, textEncode } from '@borewit/text-codec';
import { ModelError } from '../../../bindings/errors';
import type { Model } from '../../analysis/types';
import type { Row } from '../../analysis/weights/rows';
import { CONSTANT_ROW } from '../../analysis/weights/user-units';
import { refuseOptions } from '../../base/no-options';
import { describe, viewOf } from '../../base/values';
import { chain } from '../../structures/chain/index';
import type { Chain } from '../../structures/chain/types';
import { importedModel, isUsableWeight } from './imported-model';

const VERSION = 100;
/** Where the header holds each field. */
const HEADER = { size: 4, type: 8, version: 12, features: 28, labels: 32, attributes: 36 };
const DICTIONARY = { count: 16, idTable: 20 };
const FIRST_FEATURE = 12;
const FEATURE_BYTES = 20;
const [STATE_FEATURE, TRANSITION_FEATURE] = [0, 1];

const damaged = (fault: string): ModelError => new ModelError(`the CRFsuite model is damaged: ${fault}`);

/** A stretch of the file, which refuses to be read past its end. */
class Chunk {
  readonly #view: DataView;

  constructor(
    readonly bytes: Uint8Array,
    readonly name: string,
  ) {
    this.#view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  require(at: number, length: number): void {
    if (at + length > this.bytes.length) throw damaged(`it points past the end of its ${this.name}`);
  }

  integer(at: number): number {
    this.require(at, 4);
    return this.#view.getUint32(at, true);
  }

  double(at: number): number {
    this.require(at, 8);
    return this.#view.getFloat64(at, true);
  }

  tag(at: number): string {
    return String.fromCharCode(...this.bytes.subarray(at, at + 4));
  }

  slice(at: number, length: number): Uint8Array {
    this.require(at, length);
    return this.bytes.subarray(at, at + length);
  }

  /** The chunk whose offset stands at `field`. It opens with its tag and its size. */
  follow(field: number, tag: string, name: string): Chunk {
    const at = this.integer(field);
    if (this.tag(at) !== tag) throw damaged(`its ${name} are not at byte ${at}`);
    return new Chunk(this.slice(at, this.integer(at + 4)), name);
  }
}

function openFile(bytes: Uint8Array): Chunk {
  const file = new Chunk(bytes, 'file');
  if (file.tag(0) !== 'lCRF') {
    const hint = file.tag(0) === 'MXMG' ? '; it is a maxmargin model, which load opens' : '';
    throw new ModelError(`this is not a CRFsuite model: it does not start with "lCRF"${hint}`);
  }
  const size = file.integer(HEADER.size);
  if (size > bytes.length)
    throw new ModelError(
      `the CRFsuite model is truncated: it has ${bytes.length} bytes and should have ${size}`,
    );
  if (file.tag(HEADER.type) !== 'FOMC' || file.integer(HEADER.version) !== VERSION)
    throw damaged(`it is not of type FOMC and version ${VERSION}`);
  return file;
}

/** Decoding replaces what is not UTF-8, and drops a byte-order mark unless something stands before it. */
function textOf(bytes: Uint8Array, what: string): string {
  const spaced = new Uint8Array(1 + bytes.length).fill(32, 0, 1);
  spaced.set(bytes, 1);
  const text = textDecode(spaced).slice(1);
  if (!text.includes('\ufffd') || textEncode(text).join() === bytes.join()) return text;
  throw new ModelError(`the CRFsuite model's ${what} must be UTF-8, and ${describe(text)} is not`);
}

/** The strings by id. The id table points at records: the id, the length with a closing NUL, and the text. */
function readDictionary(chunk: Chunk): string[] {
  const idTable = chunk.integer(DICTIONARY.idTable);
  const strings = new Set<string>();
  for (let id = 0, count = chunk.integer(DICTIONARY.count), total = 0; id < count; id++) {
    const record = chunk.integer(idTable + 4 * id);
    const text = chunk.slice(record + 8, chunk.integer(record + 4));
    // Records that overlap could unfold a small file into a huge one.
    total += text.length;
    if (chunk.integer(record) !== id || text.at(-1) !== 0 || total > chunk.bytes.length)
      throw damaged(`entry ${id} of its ${chunk.name} is ill-formed`);
    strings.add(textOf(text.subarray(0, -1), chunk.name));
    if (strings.size <= id) throw damaged(`entry ${id} of its ${chunk.name} repeats an earlier one`);
  }
  return [...strings];
}

type GrowingRow = Row & Record<'states' | 'values', number[]>;

/** A feature is a type, a source (an attribute or the previous label), a label and a weight. */
function readFeatures(chunk: Chunk, labelCount: number, attributes: readonly string[]): Row[][] {
  const emptyRow = (key: Row['key']): GrowingRow => ({ key, states: [], values: [] });
  const rows = attributes.map(emptyRow);
  const transitions = emptyRow(CONSTANT_ROW);
  const count = chunk.integer(8);
  if (chunk.bytes.length !== FIRST_FEATURE + FEATURE_BYTES * count)
    throw damaged(`${count} features do not take ${chunk.bytes.length} bytes`);
  for (let feature = 0, at = FIRST_FEATURE; feature < count; feature++, at += FEATURE_BYTES) {
    const [type, source, label] = [chunk.integer(at), chunk.integer(at + 4), chunk.integer(at + 8)];
    const weight = chunk.double(at + 12);
    const isTransition = type === TRANSITION_FEATURE && source < labelCount;
    const isState = type === STATE_FEATURE && source < rows.length;
    if (!(isTransition || isState) || label >= labelCount)
      throw damaged(`feature ${feature} has an unknown type, attribute or label`);
    if (!isUsableWeight(weight)) throw damaged(`feature ${feature} has the weight ${weight}`);
    const row = isState ? rows[source] : transitions;
    row.states.push(isState ? label : source * labelCount + label);
    row.values.push(weight);
  }
  return [rows, [transitions]];
}

/**
 * Opens a model file of CRFsuite, python-crfsuite or sklearn-crfsuite, as a chain without bias or scheme.
 * Give it the features that the model was trained on: the same lists or dictionaries as in Python.
 */
export function importCrfsuite(bytes: ArrayBufferLike | ArrayBufferView): Model<Chain>;
export function importCrfsuite(bytes: ArrayBufferLike | ArrayBufferView, options?: unknown): Model<Chain> {
  refuseOptions('importCrfsuite', options);
  const view = viewOf(bytes);
  if (view === undefined)
    throw new ModelError(
      `importCrfsuite takes the bytes of a model file, as an ArrayBuffer or a view of one, not ${describe(bytes)}`,
    );
  const file = openFile(view);
  const labels = readDictionary(file.follow(HEADER.labels, 'CQDB', 'labels'));
  if (labels.length === 0)
    throw new ModelError('the CRFsuite model has no labels: it was trained on no data');
  const attributes = readDictionary(file.follow(HEADER.attributes, 'CQDB', 'attributes'));
  const tables = readFeatures(file.follow(HEADER.features, 'FEAT', 'features'), labels.length, attributes);
  const schema = { labels, dense: [], resolved: { scheme: 'none' } };
  return importedModel(chain({ scheme: 'none', bias: false }), schema, tables) as Model as Model<Chain>;
}
