// Tokens and labels are many short strings, most of them repeats. They travel twice as fast as indices into a list.

const MAX_DEPTH = 4;

export type Packed =
  /** A word is the index of a string, or ~n before the n items of a list. */
  | { readonly strings: readonly string[]; readonly words: Int32Array }
  | { readonly items: readonly unknown[] };

/** Packs nested lists of strings, and leaves anything else as it is. */
export function pack(items: readonly unknown[]): Packed {
  const indices = new Map<string, number>();
  const words: number[] = [];
  function add(list: readonly unknown[], depth: number): boolean {
    words.push(~list.length);
    for (let i = 0; i < list.length; i++) {
      const item = list[i];
      if (typeof item === 'string') {
        let index = indices.get(item);
        if (index === undefined) {
          index = indices.size;
          indices.set(item, index);
        }
        words.push(index);
      } else if (!Array.isArray(item) || depth === MAX_DEPTH || !add(item, depth + 1)) {
        return false;
      }
    }
    return true;
  }
  return add(items, 0) ? { strings: [...indices.keys()], words: new Int32Array(words) } : { items };
}

export function unpack(packed: Packed): readonly unknown[] {
  if ('items' in packed) return packed.items;
  const { strings, words } = packed;
  let at = 0;
  function read(): unknown[] {
    const list = new Array<unknown>(~words[at++]);
    for (let i = 0; i < list.length; i++) list[i] = words[at] < 0 ? read() : strings[words[at++]];
    return list;
  }
  return read();
}
