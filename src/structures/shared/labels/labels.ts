import { InputError, LimitError } from '../../../../bindings/errors';
import { mustBe, requireOneEach } from '../../../base/checks';
import { describe, describeSome } from '../../../base/values';
import { checkLabel } from '../../../inference/shared/choices';
import { Spellings } from '../../../text/spellings';
import type { Schema } from '../../contract';
import type { Choice } from '../../types';

export const MAX_HIDDEN_STATES = 64;

/** Checks that there is an item for each position. */
export function checkOutputLength(output: unknown, length: number): readonly unknown[] {
  if (!Array.isArray(output)) throw mustBe('output', 'an array of labels', output);
  requireOneEach(output.length, 'the output', length, 'position', 'label');
  return output;
}

export const checkLabelSequence = (output: unknown, length: number): string[] =>
  Array.from(checkOutputLength(output, length), checkLabel);

/** Without `partial`, a true label or head must be one, and known. */
export function refuseOpen(item: unknown, position: number | undefined, what: 'head' | 'label'): unknown {
  if (item !== null && !Array.isArray(item)) return item;
  throw new InputError(
    `a ${what} must be a ${what === 'head' ? 'number' : 'string'}, not ${describe(item)}; training takes null for an ` +
      `unknown ${what}, and a list for one of several, with the option partial: true`,
    { position },
  );
}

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

/** Numbers a model's labels, whatever their spelling. */
export class Labels {
  /** The label of each of the core's states: `perLabel` in a row for each. */
  states: readonly string[];
  readonly perLabel: number;
  protected spellings: Spellings;

  /** There may be at most `limit` states. */
  constructor(
    { labels, hiddenStates = 1 }: Pick<Schema, 'labels' | 'hiddenStates'>,
    private readonly limit: number,
  ) {
    this.perLabel = hiddenStates;
    this.spellings = new Spellings(labels);
    this.checkLimit();
    this.states = repeatEach(labels, hiddenStates);
  }

  get labels(): readonly string[] {
    return this.spellings.labels;
  }

  find(label: string): number | undefined {
    return this.spellings.find(label);
  }

  idOf(label: string, position?: number): number {
    const id = this.find(label);
    if (id !== undefined) return id;
    throw new InputError(`the label ${describe(label)} is not one of ${describeSome(this.labels)}`, {
      position,
    });
  }

  protected checkLimit(): void {
    if (this.labels.length * this.perLabel <= this.limit) return;
    if (this.perLabel > 1)
      throw new LimitError(`labels times hiddenStates may be at most ${this.limit} here; lower hiddenStates`);
    const last = this.labels.slice(-3).map(describe).join(', ');
    throw new LimitError(
      `there are more than ${this.limit} labels, the limit here (the last are ${last}); is the right column the label?`,
    );
  }
}
