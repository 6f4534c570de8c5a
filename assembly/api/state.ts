// One instance holds one model or one training run. This is what its exported functions share.

import { SiteReader } from '../features/store/site-reader';
import { Store } from '../features/store/store';
import { Packet } from '../numeric/packet';
import { Doubles, Ints, Vector } from '../numeric/vector';
import { Structure } from '../structures/structure';

export const packet = new Packet();
export const examples = new Store();
export const reader = new SiteReader(examples);
/** Where a function leaves a list of numbers for the host. */
export const integers = new Ints();
export const figures = new Doubles();
export let structure!: Structure;

/** The address and byte length of the last result. */
const RESULT: usize = memory.data(8);

export function resultAddress(): usize {
  return RESULT;
}

export function setResult(data: usize, bytes: i32): void {
  store<usize>(RESULT, data);
  store<i32>(RESULT, bytes, 4);
}

/** Makes a whole vector the result. */
export function answer<T>(vector: Vector<T>): void {
  setResult(vector.data, vector.length << alignof<T>());
}

export function openPacket(wordCount: i32): usize {
  return packet.open(wordCount);
}

/** Each kind of structure has a function in this folder that reads its options and calls this. */
export function useStructure(chosen: Structure): void {
  structure = chosen;
}
