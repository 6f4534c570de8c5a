// Tokens and labels are many short strings, most of them repeats. They travel twice as fast as indices into a list.

const MAX_DEPTH = 4;

export type Packed =
  /** A word is the index of a string, or ~n before the n items of a list. */
  | { readonly strings: readonly string[]; readonly words: Int32Array }
  | { readonly items: readonly unknown[] };

/** Packs nested lists of strings, and leaves anything else as it is. */
export function pack(items: readonly unknown[]): Packed {
  const indices = new Map<string, number>();
  let words = new Int32Array(1024);
  let length = 0;
  function push(word: number): void {
    if (length === words.length) {
      const full = words;
      words = new Int32Array(2 * length);
      words.set(full);
    }
    words[length++] = word;
  }
  function add(list: readonly unknown[], depth: number): boolean {
    push(~list.length);
    for (let i = 0; i < list.length; i++) {
      const item = list[i];
      if (typeof item === 'string') {
        let index = indices.get(item);
        if (index === undefined) {
          index = indices.size;
          indices.set(item, index);
        }
        push(index);
      } else if (!Array.isArray(item) || depth === MAX_DEPTH || !add(item, depth + 1)) {
        return false;
      }
    }
    return true;
  }
  return add(items, 0) ? { strings: [...indices.keys()], words: words.subarray(0, length) } : { items };
}

/** Item by item, so that each can be collected while it is young. */
export function* unpack(packed: Packed): Generator<unknown> {
  if ('items' in packed) return yield* packed.items;
  const { strings, words } = packed;
  let at = 1;
  function read(): unknown {
    const word = words[at++];
    if (word >= 0) return strings[word];
    const list = new Array<unknown>(~word);
    for (let i = 0; i < list.length; i++) list[i] = read();
    return list;
  }
  while (at < words.length) yield read();
}
