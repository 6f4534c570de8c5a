import { checkKeys } from '../../base/checks';
import { isRecord } from '../../base/values';
import { Spellings } from '../../text/spellings';
import type { Options } from '../contract';
import { ByLabel, checkCost } from '../shared/labels/costs';

type Side = number | ByLabel<number>;

const costIn = (side: Side, label: string): number =>
  typeof side === 'number' ? side : (side.get(label) ?? 1);

/** The option `costs` of `multilabel()`. */
export class SetCosts {
  readonly #missed: Side;
  readonly #spurious: Side;
  readonly #spuriousCosts: readonly number[];

  constructor(costs: Options) {
    const given = checkKeys(costs, ['missed', 'spurious'], 'the costs of multilabel()');
    [this.#missed, this.#spurious] = ['missed', 'spurious'].map((name) => {
      const entry = given[name] === undefined ? 1 : given[name];
      return isRecord(entry) ? new ByLabel(entry, (cost) => checkCost(cost, name)) : checkCost(entry, name);
    });
    const spurious = this.#spurious;
    this.#spuriousCosts = typeof spurious === 'number' ? [spurious] : [...new Set([1, ...spurious.values])];
  }

  /** What the mistakes on this true set can cost. */
  of(truth: readonly string[]): number[] {
    return truth.map((label) => costIn(this.#missed, label)).concat(this.#spuriousCosts);
  }

  /** A row for missed labels and a row for spurious ones. */
  rows(labels: readonly string[]): Float32Array[] {
    return [this.#missed, this.#spurious].map((side) => {
      if (typeof side !== 'number') side.requireAmong(new Spellings(labels));
      return Float32Array.from(labels, (label) => costIn(side, label));
    });
  }
}
