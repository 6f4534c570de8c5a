import { Store } from '../../../features/store/store';
import { List } from '../../../features/weights/table';
import { Row } from '../../../numeric/simd';

/**
 * vector += scale · F·amounts, for a dense vector of `amounts` over an example's parts and a flat `vector` over
 * the slots. With `usesSizes`, |F| stands for F.
 */
export function scatter(
  store: Store,
  example: i32,
  amounts: usize,
  scale: f32,
  vector: usize,
  usesSizes: bool,
): void {
  const states = store.weights.states;
  for (let site = store.firstSite(example), end = store.firstSite(example + 1); site < end; site++) {
    const row = amounts + Row.bytes(store.site(site).offset);
    const width = store.tables[store.site(site).table].width;
    if (Row.largestSize(row, width) == 0) continue;
    const handles = store.open(site).handles;
    for (let i = 0, count = store.count; i < count; i++) {
      const handle = handles[store.row(i)];
      const value = scale * (usesSizes ? abs(store.value(i)) : store.value(i));
      if (handle > 0) Row.addScaled(vector + Row.bytes(handle), row, value, width);
      if (handle >= 0) continue;
      const last = List.slot(handle) + List.capacity(handle);
      for (let slot = List.slot(handle); slot < last && states[slot] >= 0; slot++)
        Row.bump(vector, slot, value * Row.get(row, states[slot]));
    }
  }
}
