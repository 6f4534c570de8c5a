// What passes between the coordinator of a sharded run and its replicas.

import type { Shared } from '../../model/executor';
import type { Packed } from '../../model/packing';
import type { Schema } from '../../structures/definition';
import type { CheckedStructure } from '../../structures/table';
import type { Certificate, Stage } from '../engine';
import type { Settings } from '../settings';

/** What all shards have in common. */
export interface Blueprint {
  readonly structure: CheckedStructure;
  readonly schema: Schema;
  /** The labels as this run declares them. */
  readonly declared: unknown;
  readonly settings: Settings;
  readonly shardCount: number;
  /** One sweep of `smo` in so many has inference. */
  readonly inferencePeriod: number;
  /** The vocabulary, and the slots of its rows. */
  readonly names: Uint8Array;
  readonly slots: Uint8Array;
}

export interface Shard {
  readonly blueprint: Shared<Blueprint>;
  readonly index: number;
  readonly inputs: Packed;
  readonly outputs: Packed;
  readonly weights: Float64Array;
}

/** A shard's dual variables, with its warm starts and its random numbers. */
export type State = Shared<readonly Uint8Array[]>;

export interface Round {
  readonly shard: Shared<Shard>;
  /** Absent at the start. */
  readonly state: State | undefined;
  /** η: all of it as it once was, and then each change since. */
  readonly eta: readonly Shared<Uint8Array>[];
  /** Of the last certificate. */
  readonly gap: number;
  readonly stages: readonly Stage[];
}

export interface Outcome {
  /** After `'certify'`. Its primal is the shard's loss, and its dual the shard's gain. */
  readonly certificate?: Certificate;
  /** After `'pass'`: the shard count times its change to η. After `'rebuild'`: times its whole share of η. */
  readonly change?: Uint8Array;
  /** Absent if it is as it was. */
  readonly state?: State;
}
