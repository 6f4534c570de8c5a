/** Numbers from 0 up to 1 that are the same for the same seed, so that made-up data can be made again. */
export function uniformFrom(seed: number): () => number {
  let state = seed;
  return (): number => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}
