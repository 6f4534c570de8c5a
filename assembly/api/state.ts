// One instance holds one model or one training run. This is what its exported functions share.

import { Store } from '../features/store';
import { Packet } from '../numeric/packet';
import { Ints } from '../numeric/vector';
import { Chain } from '../structures/chain';
import { Multiclass } from '../structures/multiclass';
import { Structure } from '../structures/structure';

export const packet = new Packet();
export const examples = new Store();
/** Where a function leaves a list of integers for the host. */
export const integers = new Ints();
export let structure!: Structure;

/** The address and byte length of the last result. */
export const RESULT: usize = memory.data(8);

export function setResult(data: usize, bytes: i32): void {
  store<usize>(RESULT, data);
  store<i32>(RESULT, bytes, 4);
}

export function openPacket(wordCount: i32): usize {
  return packet.open(wordCount);
}

/** In the order of `STRUCTURES` in bindings/exports.ts. */
const STRUCTURES: ((store: Store, labels: i32) => Structure)[] = [
  (store: Store, labels: i32): Structure => new Chain(store, labels),
  (store: Store, labels: i32): Structure => new Multiclass(store, labels),
];

export function setStructure(kind: i32, labels: i32): void {
  structure = STRUCTURES[kind](examples, labels);
}
