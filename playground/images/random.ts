/** Uniform numbers in [0, 1) from a seed, by a Weyl sequence with a multiplying mixer. */
export function randomNumbers(seed: number): () => number {
  let count = Math.imul(seed, 0x632be5ab);
  return () => {
    count = (count + 0x9e3779b9) | 0;
    const once = Math.imul(count ^ (count >>> 16), 0x85ebca6b);
    const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
    return ((twice ^ (twice >>> 16)) >>> 0) / 2 ** 32;
  };
}

/** A standard normal number, by Box and Muller's method. */
export const normal = (random: () => number): number =>
  Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
