import type { Core } from '../../../../bindings/core';
import { InputError, LimitError, optionError } from '../../../../bindings/errors';
import { count, describe, describeSome } from '../../../base/values';
import { checkLabel, labelsOption } from '../../../inference/shared/choices';
import type { Options, Schema } from '../../contract';
import type { Choice } from '../../types';
import { type CostRange, LabelCosts, rangeOf, sumOf } from './costs';
import { type Known, KnownLabels, NOTHING_LABELLED, UNLABELLED } from './knowledge';
import { distinctLabels, Spellings } from './spellings';

export const MAX_HIDDEN_STATES = 64;

export { checkLabel, labelsOption };

/** Checks that there is an item for each position. */
export function checkOutputLength(output: unknown, length: number): readonly unknown[] {
  if (!Array.isArray(output))
    throw new InputError(`output must be an array of labels, not ${describe(output)}`);
  if (output.length === length) return output;
  throw new InputError(
    `the input has ${count(length, 'position')} but the output has ${count(output.length, 'label')}`,
  );
}

export const checkLabelSequence = (output: unknown, length: number): string[] =>
  Array.from(checkOutputLength(output, length), checkLabel);

/** Checks a true label that may be unknown, or one of several. A list of one gives that label. */
export function checkChoice(choice: unknown, position?: number): Choice {
  if (choice === null) return null;
  if (!Array.isArray(choice)) return checkLabel(choice, position);
  const labels = [...new Set(Array.from(choice, (label) => checkLabel(label, position)))];
  if (labels.length > 0) return labels.length === 1 ? labels[0] : labels;
  throw new InputError('an empty list allows no label at all; null allows every label', { position });
}

export const checkChoices = (output: unknown, length: number): Choice[] =>
  Array.from(checkOutputLength(output, length), checkChoice);

/** The label of each of the core's states. */
export const repeatEach = (labels: readonly string[], times = 1): readonly string[] =>
  times === 1 ? labels : labels.flatMap((label) => Array<string>(times).fill(label));

/** Numbers labels, whatever their spelling, and collects the true label of each node. */
export class LabelSet {
  /** The label of each of the core's states, once closed: `perLabel` in a row for each. */
  states: readonly string[] = [];
  readonly truth: KnownLabels;
  #spellings: Spellings;
  readonly #knownCount: number;
  #lastIds: readonly number[] = [];
  /** Those that follow are repeats. */
  #pricedNodes = 0;
  #costs: LabelCosts | undefined;

  /** Labels beyond `known` are refused if `isClosed`, and otherwise follow them in sorted order. */
  constructor(
    known: readonly string[],
    public isClosed: boolean,
    private readonly limit: number,
    readonly perLabel = 1,
    private readonly isPartial = false,
  ) {
    this.truth = new KnownLabels(perLabel);
    this.#spellings = new Spellings(known);
    this.#knownCount = known.length;
    this.#checkLimit();
  }

  /** The labels of a codec with these options, which has at most `limit` states. */
  static of(options: Options, schema: Schema | null, limit: number): LabelSet {
    const declared = options.labels as string[] | undefined;
    const perLabel = schema?.hiddenStates ?? (options.hiddenStates as number | undefined);
    const known = schema?.labels ?? distinctLabels(declared ?? []);
    return new LabelSet(known, declared !== undefined, limit, perLabel, options.partial === true);
  }

  get labels(): readonly string[] {
    return this.#spellings.labels;
  }

  find(label: string): number | undefined {
    return this.#spellings.find(label);
  }

  idOf(label: string, position?: number): number {
    const id = this.isClosed ? this.#spellings.find(label) : this.#spellings.add(label);
    if (id === undefined)
      throw new InputError(`the label ${describe(label)} is not one of ${describeSome(this.labels)}`, {
        position,
      });
    this.#checkLimit();
    return id;
  }

  /** Adds all of an output or, if a label is refused, none of it. Returns the ids, negative where one is open. */
  addTruth(labels: readonly unknown[], hasPositions = true): number[] {
    const ids = new Array<number>(labels.length);
    for (let node = 0; node < labels.length; node++) {
      const label = labels[node];
      const position = hasPositions ? node : undefined;
      ids[node] = typeof label === 'string' ? this.idOf(label, position) : this.#openId(label, position);
    }
    this.truth.add(ids);
    this.#lastIds = ids;
    return ids;
  }

  /** Whether an example with this output has none. JSON has only `null` to say so. */
  isMissing(output: unknown): boolean {
    return output === UNLABELLED || (output === null && this.isPartial);
  }

  #openId(given: unknown, position?: number): number {
    if (this.isPartial && given === undefined)
      throw new InputError('a label must be a string, not undefined; write null for an unknown one', {
        position,
      });
    if (!this.isPartial && (given === null || Array.isArray(given))) {
      throw new InputError(
        `a label must be a string, not ${describe(given)}; training takes null for an unknown label, and a list for ` +
          'one of several, with the option partial: true',
        { position },
      );
    }
    const choice = checkChoice(given, position);
    if (typeof choice === 'string') return this.idOf(choice, position);
    if (choice === null) return this.truth.idOfSet();
    const ids = [...new Set(choice.map((label) => this.idOf(label, position)))];
    return ids.length === 1 ? ids[0] : this.truth.idOfSet(ids);
  }

  /** What is known of each output. */
  knowledge(hasRules: boolean): Iterable<Known> {
    return this.truth.list(hasRules);
  }

  /** Puts the labels in their final order. */
  close(): void {
    if (this.labels.length === 0 && this.truth.hasOpen) throw new InputError(NOTHING_LABELLED);
    const arrival = this.labels;
    this.#spellings = new Spellings([
      ...arrival.slice(0, this.#knownCount),
      ...arrival.slice(this.#knownCount).sort(),
    ]);
    this.isClosed = true;
    this.states = repeatEach(this.labels, this.perLabel);
    this.truth.renumber(arrival.map((label) => this.idOf(label)));
  }

  /** What the mistakes on the output last added can cost. Without a known label, any costs 1. */
  mistakeCosts(costs: Options, nameOf?: (label: string) => string): number[] {
    this.#costs ??= new LabelCosts(costs, nameOf);
    const table = this.#costs;
    this.#pricedNodes += this.#lastIds.length;
    const known = [...new Set(this.#lastIds)].filter((id) => id >= 0);
    return known.length === 0 ? [1] : known.flatMap((id) => table.of(this.labels[id]));
  }

  /** Hands over the labels collected since the last call, with the costs that `mistakeCosts` read. */
  sendTargets(core: Core): CostRange | undefined {
    if (this.#costs && this.truth.hasSets)
      throw optionError('costs need one true label or none, so they cannot go with lists of labels');
    const states = this.truth.takePlaceholders(this.labels.length);
    const matrix = this.#costs?.matrix(this.labels, this.perLabel);
    core.packet.ints(states);
    core.packet.int(Number(matrix !== undefined));
    if (matrix) core.packet.floats(matrix);
    core.send().setTargets();
    if (matrix === undefined) return undefined;
    const size = this.states.length;
    const priced = states.slice(0, this.#pricedNodes);
    const sums = this.states.map((_, state) => sumOf(matrix.subarray(state * size, (state + 1) * size)));
    return rangeOf(matrix, sumOf(priced.map((state) => sums[state])) / priced.length / (size - 1));
  }

  #checkLimit(): void {
    if (this.labels.length * this.perLabel <= this.limit) return;
    if (this.perLabel > 1)
      throw new LimitError(`labels times hiddenStates may be at most ${this.limit} here; lower hiddenStates`);
    const last = this.labels.slice(-3).map(describe).join(', ');
    throw new LimitError(
      `there are more than ${this.limit} labels, the limit here (the last are ${last}); is the right column the label?`,
    );
  }
}
