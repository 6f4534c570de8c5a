import { InputError, LimitError } from '../../../bindings/errors';
import { checkKeys } from '../../base/checks';
import { checkOptions, type OptionSpecs } from '../../base/option-specs';
import { count } from '../../base/values';
import { standardTags } from '../../text/schemes/chunk-tags';
import { type ChainRules, requireChunkTags, type Scheme, schemeRules } from '../../text/schemes/scheme';
import { type Choices, labelsOption, readChainConstraints } from '../shared/choices';
import { strideOf } from '../shared/marginals';
import { columnIds, Table } from '../shared/table';

/** Each position costs time in the square of this. */
const MAX_LABELS = 2000;
const MAX_SCORES = 100_000_000;

const KEYS = ['transitions', 'labels', 'scheme', 'allowed', 'forbidden'];
const namingSpecs: OptionSpecs = {
  labels: labelsOption,
  scheme: { type: 'choice', choices: ['bio', 'bioes', 'none'], default: 'none', help: '' },
};

function checkSize(length: number, width: number): void {
  if (width > MAX_LABELS)
    throw new LimitError(`scores may have at most ${MAX_LABELS} columns, and they have ${width}`);
  if (length * strideOf(width) > MAX_SCORES)
    throw new LimitError(
      `${length} rows of ${width} scores are past the limit of 100 million; split the input`,
    );
}

/** Writes `scores` less their maximum, which it returns, so that f32 spends its digits on the differences. */
function writeShifted(scores: Float64Array, target: Float32Array, start: number): number {
  let top = -Infinity;
  for (let i = 0; i < scores.length; i++) if (scores[i] > top) top = scores[i];
  const shift = top === -Infinity ? 0 : top;
  for (let i = 0; i < scores.length; i++) target[start + i] = scores[i] - shift;
  return shift;
}

/** A user's scores and options, checked, and laid out as assembly/inference/chain/exports.ts reads them. */
export class Trellis {
  readonly length: number;
  readonly width: number;
  readonly labels: readonly string[] | undefined;
  /** The scores with −∞ where the options forbid. Each path scores `shift` less here than for the user. */
  readonly floats: Float32Array;
  readonly shift: number;
  readonly #scores: Table;
  readonly #transitions: Table | undefined;

  constructor(scores: unknown, options: unknown) {
    const given = checkKeys(options, KEYS, 'the options');
    const naming = checkOptions({ labels: given.labels, scheme: given.scheme }, namingSpecs);
    const { labels, scheme } = naming as { labels?: string[]; scheme: Scheme };
    requireChunkTags(scheme, labels ?? []);
    this.#scores = new Table(scores, 'scores');
    this.#transitions =
      given.transitions === undefined ? undefined : new Table(given.transitions, 'transitions');
    this.labels = labels;
    this.length = this.#scores.rows;
    this.width = this.#scores.columns ?? labels?.length ?? this.#transitions?.rows ?? MAX_LABELS;
    checkSize(this.length, this.width);
    const { choices, pairs } = readChainConstraints(given, this.length, columnIds(labels, this.width));
    const rules = schemeRules(scheme, scheme === 'none' ? [] : standardTags(labels ?? []));
    // Nothing but the options says how wide an empty array is, and no answer depends on it.
    if (this.length === 0 && this.#scores.columns === undefined && !this.#transitions) this.width = 1;
    this.floats = new Float32Array((this.length + this.width) * strideOf(this.width));
    const stepShift = this.#writeTransitions(rules.pairs.concat(pairs));
    this.shift = this.#writeNodes(choices, rules) + Math.max(0, this.length - 1) * stepShift;
  }

  /** The score of a path, from the user's own numbers. */
  score(path: Int32Array): number {
    let sum = 0;
    for (let position = 0; position < path.length; position++) {
      sum += this.#scores.at(position, path[position]);
      if (position > 0 && this.#transitions) sum += this.#transitions.at(path[position - 1], path[position]);
    }
    return sum;
  }

  #writeNodes(choices: Choices, { first, last }: ChainRules): number {
    const row = new Float64Array(this.width);
    let shift = 0;
    for (let position = 0, next = 0; position < this.length; position++) {
      this.#scores.readRow(position, row);
      if (position === 0) for (const id of first) row[id] = -Infinity;
      if (position === this.length - 1) for (const id of last) row[id] = -Infinity;
      if (choices[next]?.[0] === position) {
        const ids = choices[next++][1];
        const kept = ids.map((id) => row[id]);
        row.fill(-Infinity);
        for (const [i, id] of ids.entries()) row[id] = kept[i];
      }
      shift += writeShifted(row, this.floats, position * strideOf(this.width));
    }
    return shift;
  }

  #writeTransitions(forbidden: readonly number[]): number {
    const { width } = this;
    const stride = strideOf(width);
    const table = new Float64Array(width * stride);
    const given = this.#transitions;
    if (given && (given.rows !== width || given.columns !== width)) {
      throw new InputError(
        `transitions must have a row and a column for each of the ${count(width, 'label')}, ` +
          `not ${count(given.rows, 'row')} and ${count(given.columns ?? 0, 'column')}`,
      );
    }
    for (let id = 0; id < width; id++) {
      given?.readRow(id, table.subarray(id * stride, id * stride + width));
      table.fill(-Infinity, id * stride + width, (id + 1) * stride);
    }
    for (let i = 0; i < forbidden.length; i += 2) table[forbidden[i] * stride + forbidden[i + 1]] = -Infinity;
    return writeShifted(table, this.floats, this.length * stride);
  }
}
