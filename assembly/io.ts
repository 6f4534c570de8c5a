// How exported functions take lists from the host, in a packet, and hand lists back, as the result.

import { Packet } from './numeric/packet';
import { Doubles, Ints, Vector } from './numeric/vector';

export const packet = new Packet();
/** Where a function leaves a list of numbers for the host. */
export const integers = new Ints();
export const figures = new Doubles();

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
