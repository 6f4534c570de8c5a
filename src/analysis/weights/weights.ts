import { optionError } from '../../../bindings/errors';
import { checkOptions, type OptionSpecs, suggest } from '../../base/option-specs';
import { describe } from '../../base/values';
import type { Header } from '../../model/file/header';
import type { Source } from '../../structures/types';
import { speller } from '../../text/spellings';
import type { WeightTable } from './rows';

/** Which of a model's weights a record is about. */
export interface WeightPlace<Label extends string = string> extends Source {
  /** The label before, for a transition; the other label, for an edge or a pair in a set. Absent for anything else. */
  previous?: Label;
  /** For a word in a grammar: `'start'`, `'end'` or `'split'`. Absent for anything else. */
  role?: string;
  /** The label that the weight speaks for or against. */
  label: Label;
  /** With `hiddenStates`: which sub-state of `label`. */
  subState?: number;
  /** With `hiddenStates`: which sub-state of `previous`. */
  previousSubState?: number;
}

/** One weight of a model. */
export interface Weight<Label extends string = string> extends WeightPlace<Label> {
  /** What it adds to the score, for each unit of the attribute's value. */
  weight: number;
}

/** Which weights to list. The default is all. */
export interface WeightOptions<Label extends string = string> {
  /** Only the weights of this label, and of transitions into it. */
  readonly label?: Label;
  /** Only so many: those of the largest absolute value, largest first. */
  readonly top?: number;
}

const weightOptions: OptionSpecs = {
  label: { type: 'text', help: 'only the weights of this label' },
  top: { type: 'integer', min: 0, max: Number.MAX_SAFE_INTEGER, help: 'only the largest so many' },
};

/** A weight whose name has not been read yet, since most are never shown. */
interface Slot {
  readonly table: WeightTable;
  readonly row: number;
  readonly state: number;
  readonly weight: number;
  readonly variance?: number;
}

/** Holds at most twice `count` at a time. Of equal weights, the earlier come first. */
function largest<Item extends { weight: number }>(slots: Iterable<Item>, count: number): Item[] {
  const kept: Item[] = [];
  const trim = (): unknown => kept.sort((a, b) => Math.abs(b.weight) - Math.abs(a.weight)).splice(count);
  let floor = -1;
  for (const slot of count === 0 ? [] : slots) {
    if (Math.abs(slot.weight) <= floor || kept.push(slot) < 2 * count) continue;
    trim();
    floor = Math.abs(kept[count - 1].weight);
  }
  trim();
  return kept;
}

function requireLabel(label: string, known: readonly string[]): void {
  if (!known.includes(label))
    throw optionError(`the model has no label ${describe(label)}; ${suggest(label, known)}`);
}

/** `weights` for a model that lists its own. */
export function selectWeights(all: Weight[], labels: readonly string[], options: unknown): Weight[] {
  const { label, top }: WeightOptions = checkOptions(options, weightOptions);
  if (label !== undefined) requireLabel(label, labels);
  const wanted = all.filter((weight) => weight.label === (label ?? weight.label));
  return top === undefined ? wanted : largest(wanted, top);
}

/** For each label of each table, whether `label` asks for it. A span's label asks for its two tags. */
function selectLabels(
  tables: readonly WeightTable[],
  { structure, schema }: Header,
  given: string | undefined,
): boolean[][] {
  const lists = tables.map(({ shape }) => shape.labels);
  if (given === undefined) return lists.map((labels) => labels.map(() => true));
  const known = [...new Set(lists.flat())];
  const label = speller([...known, ...(structure.definition.labelsOf?.(schema) ?? [])])(given);
  const isOfSpan = known.includes(`B-${label}`) && structure.definition.labelsOf?.(schema).includes(label);
  const wanted = isOfSpan ? [`B-${label}`, `I-${label}`] : [label];
  requireLabel(wanted[0], known);
  return tables.map(({ shape }) =>
    shape.labels.map((each, column) => wanted.includes(each) || shape.partners?.[column] === label),
  );
}

/** Checks the options at once. The result can be iterated any number of times. With `varianceOf` it has the zeros too. */
export function listWeights(
  tables: readonly WeightTable[],
  header: Header,
  options: unknown,
  varianceOf?: (weight: number) => number,
): Iterable<Weight & { variance?: number }> {
  const { label, top }: WeightOptions = checkOptions(options, weightOptions);
  const { hiddenStates } = header.schema;
  const selections = selectLabels(tables, header, label);

  function* slots(): Generator<Slot> {
    for (const [index, table] of tables.entries()) {
      const isWanted = selections[index];
      const size = isWanted.length;
      const isListed = (line: number, column: number): boolean =>
        table.shape.isUnordered ? line <= column && (isWanted[line] || isWanted[column]) : isWanted[column];
      for (const row of table.rows()) {
        const isScaled = table.units.sharesOf(row) !== undefined;
        if (row < table.firstRow && !isScaled) continue;
        const { states, values } = isScaled || varianceOf ? table.shown(row) : table.entries(row);
        const variances = varianceOf && table.shown(row, varianceOf).values;
        for (let i = 0; i < states.length; i++) {
          if ((variances || values[i] !== 0) && isListed(Math.floor(states[i] / size), states[i] % size))
            yield { table, row, state: states[i], weight: values[i], variance: variances?.[i] };
        }
      }
    }
  }

  return {
    *[Symbol.iterator](): Generator<Weight> {
      let named: (Pick<Slot, 'table' | 'row'> & { source: Source }) | undefined;
      for (const slot of top === undefined ? slots() : largest(slots(), top)) {
        const { table, row, state, weight, variance } = slot;
        if (named?.table !== table || named.row !== row) named = { table, row, source: table.source(row) };
        const { attribute, component } = named.source;
        const { labels, previous, partners, lineKey = 'previous' } = table.shape;
        const record: Weight = { attribute, label: labels[state % labels.length], weight };
        if (component !== undefined) record.component = component;
        if (previous) record[lineKey] = previous[Math.floor(state / labels.length)];
        if (hiddenStates) record.subState = state % hiddenStates;
        if (hiddenStates && partners) record.previousSubState = record.subState;
        if (hiddenStates && previous)
          record.previousSubState = Math.floor(state / labels.length) % hiddenStates;
        if (partners) record.previous = partners[state];
        yield variance === undefined ? record : Object.assign(record, { variance });
      }
    },
  };
}
