import type { Core } from '../../bindings/core';
import { InputError, LimitError, optionError } from '../../bindings/errors';
import type { Options, Schema } from './definition';
import { type Known, KnownLabels, NOTHING_LABELLED, UNLABELLED } from './knowledge';
import type { OptionSpec } from './option-specs';
import { distinctLabels, Spellings } from './spellings';
import type { Choice } from './types';
import { count, describe, describeSome, isRecord } from './values';

const MAX_COST = 1e6;
export const MAX_HIDDEN_STATES = 64;

export const labelsOption: OptionSpec = {
  type: 'labels',
  help: 'the labels, in order (by default those of the data, sorted)',
};

export function checkLabel(label: unknown, position?: number): string {
  if (typeof label === 'string') return label;
  throw new InputError(`a label must be a string, not ${describe(label)}`, { position });
}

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

  /** Hands over the labels collected since the last call, with the `costs` option. */
  sendTargets(core: Core, costs: unknown): void {
    if (costs !== undefined && this.truth.hasSets)
      throw optionError('costs need one true label or none, so they cannot go with lists of labels');
    core.packet.ints(this.truth.takePlaceholders(this.labels.length));
    core.packet.int(Number(costs !== undefined));
    if (costs !== undefined) core.packet.floats(this.#costsOfStates(this.#costMatrix(costs as Options)));
    core.send().setTargets();
  }

  /** Another sub-state of the right label costs 1, which counts only for an unlabelled example. */
  #costsOfStates(costs: Float32Array): Float32Array {
    const { perLabel, labels, states } = this;
    if (perLabel === 1) return costs;
    return new Float32Array(states.length ** 2).map((_, cell) => {
      const [truth, guess] = [Math.floor(cell / states.length), cell % states.length];
      if (states[truth] === states[guess]) return Number(truth !== guess);
      return costs[Math.floor(truth / perLabel) * labels.length + Math.floor(guess / perLabel)];
    });
  }

  /** The `costs` option as a matrix with a row for each true label. */
  #costMatrix(costs: Options): Float32Array {
    const size = this.labels.length;
    if (this.states.length > 4096)
      throw new LimitError(`costs are limited to 4,096 labels, and there are ${this.states.length}`);
    const matrix = new Float32Array(size * size).fill(1);
    const idOf = (label: string): number => {
      if (this.find(label) !== undefined) return this.idOf(label);
      throw optionError(`costs names the label ${describe(label)}, which the data does not have`);
    };
    const checked = (cost: unknown, label: string): number => {
      if (typeof cost === 'number' && cost >= 0 && cost <= MAX_COST) return cost;
      throw optionError(
        `a cost must be a number from 0 to ${MAX_COST}, but ${describe(label)} has ${describe(cost)}`,
      );
    };
    for (const [truth, entry] of Object.entries(costs)) {
      const row = matrix.subarray(idOf(truth) * size).subarray(0, size);
      if (!isRecord(entry)) row.fill(checked(entry, truth));
      else {
        for (const [guess, cost] of Object.entries(entry)) row[idOf(guess)] = checked(cost, truth);
        if (Object.hasOwn(entry, truth) && entry[truth] !== 0) {
          throw optionError(
            `the right label costs nothing, but costs has a price on ${describe(truth)} for itself`,
          );
        }
      }
    }
    for (let label = 0; label < size; label++) matrix[label * size + label] = 0;
    return matrix;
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
