import { Ints, Vector } from '../../numeric/vector';
import { StringTable } from './strings';

const ids = new Ints();
const keys = new Vector<u64>();

/** The ids of distinct strings, in order of their UTF-16 units. The next call overwrites them. */
export function sortStrings(strings: StringTable): Ints {
  strings.spell();
  ids.resize(strings.size);
  keys.resize(strings.size);
  for (let id = 0; id < strings.size; id++) ids[id] = id;
  sort(strings, 0, strings.size, 0, false);
  return ids;
}

/** Sorts strings that agree up to `depth` by three-way quicksort on keys of the next three units. */
function sort(strings: StringTable, start: i32, end: i32, depth: i32, hasKeys: bool): void {
  while (end - start > 1) {
    for (let i = start; !hasKeys && i < end; i++) keys[i] = keyOf(strings, ids[i], depth);
    const pivot = keys[start + <i32>((<u32>(start + end + depth) * 0x9e3779b1) % <u32>(end - start))];
    let below = start;
    let above = end;
    for (let i = start; i < above; ) {
      if (keys[i] < pivot) swap(i++, below++);
      else if (keys[i] > pivot) swap(i, --above);
      else i++;
    }
    sort(strings, start, below, depth, true);
    sort(strings, above, end, depth, true);
    // A damaged file may have a name twice.
    if (pivot == 0) return;
    start = below;
    end = above;
    depth += 3;
    hasKeys = false;
  }
}

function keyOf(strings: StringTable, id: i32, depth: i32): u64 {
  const text = strings.textOf(id);
  let key: u64 = 0;
  for (let i = depth; i < depth + 3; i++)
    key = (key << 17) | (i < strings.lengthOf(id) ? <u64>load<u16>(text + 2 * i) + 1 : 0);
  return key;
}

function swap(a: i32, b: i32): void {
  const id = ids[a];
  const key = keys[a];
  ids[a] = ids[b];
  keys[a] = keys[b];
  ids[b] = id;
  keys[b] = key;
}
