import { InputError, LimitError, optionError } from '../../../bindings/errors';
import { checkKeys, mustBe } from '../../base/checks';
import { checkOptions } from '../../base/option-specs';
import { count, describe } from '../../base/values';
import { labelsOption } from '../shared/choices';
import { strideOf } from '../shared/marginals';
import { A_SCORE, columnIds, isScore, Table } from '../shared/table';
import {
  ChartRules,
  type ChartSymbol,
  checkLimit,
  type Item,
  MAX_LABELS,
  MAX_RULES,
  MAX_WORDS,
  NONE,
  spanIndex,
} from './rules';

/** Spans times labels. */
const MAX_SCORES = 25_000_000;

/** A rule by columns. */
interface Rule {
  readonly parent: number;
  readonly children: readonly number[];
  readonly score: number;
}

type ColumnOf = (label: unknown, where: string) => number;

function listOf(given: unknown, name: string): unknown[] {
  if (Array.isArray(given)) return Array.from(given);
  throw optionError(`${name} must be an array, not ${describe(given)}`);
}

function readRules(given: unknown, columnOf: ColumnOf): Rule[] {
  const list = listOf(given, 'rules');
  checkLimit(list.length, MAX_RULES, 'rules');
  const seen = new Map<string, number>();
  return list.map((rule, index) => {
    const name = `rules[${index}]`;
    const { parent, children, score = 0 } = checkKeys(rule, ['parent', 'children', 'score'], name);
    if (!Array.isArray(children) || children.length < 1 || children.length > 2)
      throw new InputError(`${name} must have a list of one or two children; binarise longer rules`);
    if (!isScore(score)) throw mustBe(`the score of ${name}`, A_SCORE, score);
    const ids = [parent, ...children].map((label) => columnOf(label, name));
    const twin = seen.get(ids.join());
    if (twin !== undefined) throw new InputError(`${name} repeats rules[${twin}]`);
    seen.set(ids.join(), index);
    return { parent: ids[0], children: ids.slice(1), score };
  });
}

/** The columns in an order that has the child of each unary rule before its parent. */
function bottomUp(rules: readonly Rule[], width: number): number[] {
  const unary = Array.from({ length: width }, (): number[] => []);
  for (const [index, { parent, children }] of rules.entries())
    if (children.length === 1) unary[parent].push(index);
  const [order, open] = [new Set<number>(), new Set<number>()];
  const visit = (column: number): void => {
    if (order.has(column)) return;
    open.add(column);
    for (const index of unary[column]) {
      const [child] = rules[index].children;
      if (open.has(child))
        throw new InputError(
          `rules[${index}] closes a cycle of unary rules, which would allow endless trees; give the upper label a column of its own`,
        );
      visit(child);
    }
    open.delete(column);
    order.add(column);
  };
  for (let column = 0; column < width; column++) visit(column);
  return [...order];
}

/** Without `rules`, any label may be over any two: a hidden symbol, the last but one, stands for either child. */
function compile(
  width: number,
  rules: readonly Rule[] | undefined,
  preterminals: Set<number>,
  roots: Set<number>,
): ChartRules {
  const order = bottomUp(rules ?? [], width);
  const symbolOf: number[] = [];
  for (const [symbol, column] of order.entries()) symbolOf[column] = symbol;
  const symbols = [...order, NONE, NONE].map(
    (label): ChartSymbol => ({ label, splitLabel: NONE, rules: [] }),
  );
  const add = (parent: number, [left = NONE, right = NONE]: number[], slot = NONE): void => {
    symbols[parent].rules.push({ parent, left, right, slot });
  };
  const [any, root] = [width, width + 1];
  for (const column of preterminals) add(symbolOf[column], []);
  for (const [slot, { parent, children }] of rules?.entries() ?? [])
    add(
      symbolOf[parent],
      children.map((column) => symbolOf[column]),
      slot,
    );
  for (const symbol of rules ? [] : symbolOf) {
    add(symbol, [any, any]);
    add(any, [symbol]);
  }
  for (const column of roots) add(root, [symbolOf[column]]);
  return new ChartRules(symbols, width, rules?.length ?? 0);
}

function lengthOf({ rows, columns = 0 }: Table): number {
  const length = (Math.sqrt(8 * rows + 1) - 1) / 2;
  if (rows === 0 || !Number.isInteger(length))
    throw new InputError(
      `scores must have a row for each span, n(n + 1)/2 for n words, but they have ${count(rows, 'row')}`,
    );
  if (length > MAX_WORDS)
    throw new LimitError(`the scores are for ${length} words and the limit is ${MAX_WORDS}`);
  checkLimit(columns, MAX_LABELS, 'labels');
  if (rows * columns > MAX_SCORES)
    throw new LimitError(`${rows} rows of ${columns} scores are past the limit of 25 million`);
  return length;
}

/** A user's span scores and grammar, checked, and laid out as assembly/inference/chart/exports.ts reads them. */
export class ChartInput {
  readonly length: number;
  readonly width: number;
  readonly labels: readonly string[] | undefined;
  readonly chart: ChartRules;
  readonly floats: Float32Array;
  readonly #scores: Table;
  readonly #rules: readonly Rule[];

  constructor(scores: unknown, options: unknown) {
    const given = checkKeys(options, ['labels', 'rules', 'preterminals', 'roots'], 'the options');
    const { labels } = checkOptions({ labels: given.labels }, { labels: labelsOption }) as {
      labels?: string[];
    };
    this.#scores = new Table(scores, 'scores');
    this.length = lengthOf(this.#scores);
    this.width = this.#scores.columns as number;
    this.labels = labels;
    const idOf = columnIds(labels, this.width);
    const columnOf: ColumnOf = (label, where) => {
      try {
        return idOf(label);
      } catch {
        const expected = labels ? 'one of labels' : `the index of a column, from 0 to ${this.width - 1}`;
        throw new InputError(`${where} has ${describe(label)}, which is not ${expected}`);
      }
    };
    const rules = given.rules === undefined ? undefined : readRules(given.rules, columnOf);
    const all = Array.from({ length: this.width }, (_, column) => column);
    const parents = new Set(rules?.map(({ parent }) => parent));
    const setOf = (name: string, usual: number[]): Set<number> =>
      new Set(
        given[name] === undefined ? usual : listOf(given[name], name).map((label) => columnOf(label, name)),
      );
    const preterminals = setOf(
      'preterminals',
      all.filter((column) => !parents.has(column)),
    );
    if (preterminals.size === 0)
      throw new InputError('no label may stand directly over a word; name some in preterminals');
    this.#rules = rules ?? [];
    this.chart = compile(this.width, rules, preterminals, setOf('roots', all));
    this.floats = new Float32Array(this.rowStart(this.#scores.rows));
    this.floats.set(this.#rules.map(({ score }) => score));
    const row = new Float64Array(this.width);
    for (let span = 0; span < this.#scores.rows; span++) {
      this.#scores.readRow(span, row);
      this.floats.set(row, this.rowStart(span));
    }
  }

  /** Where a span's row is in `floats`, and in the marginals. */
  rowStart(span: number): number {
    return strideOf(this.#rules.length) + span * strideOf(this.width);
  }

  /** The score of a derivation, from the user's own numbers. */
  score(items: readonly Item[]): number {
    let sum = 0;
    for (const { rule, start, end } of items) {
      const { label } = this.chart.symbols[rule.parent];
      if (label !== NONE) sum += this.#scores.at(spanIndex(this.length, start, end), label);
      if (rule.slot !== NONE) sum += this.#rules[rule.slot].score;
    }
    return sum;
  }
}
