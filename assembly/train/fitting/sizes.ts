import { Store } from '../../features/store/store';
import { Doubles } from '../../numeric/vector';

/**
 * Lists what the host chooses C and a solver from. First come sums in which an example counts by its weight: examples,
 * nodes, stored sites of the first table, their attributes, and Σ ‖x‖². Then come that table's rows and columns, the
 * parts of all examples, and the slots of all tables.
 */
export function listSizes(store: Store, keepsSeenPairs: bool, figures: Doubles): void {
  const source = store.source;
  let parts: f64 = 0;
  figures.zeros(5);
  for (let example = 0; example < store.exampleCount; example++) {
    const weight = store.exampleWeights[example];
    const nodes = weight * store.nodeCount(example);
    figures[0] += weight;
    figures[1] += nodes;
    // An output uses few of the sites that are made: about two for each node, with the most rows that any has.
    if (source) figures[4] += 2 * nodes * store.mostMadeRows * source.value * source.value;
    for (let site = store.firstSite(example); site < store.firstSite(example + 1); site++) {
      const table = store.site(site).table;
      parts += store.tables[table].width;
      if (source || table != 0) continue;
      store.open(site);
      figures[2] += weight;
      figures[3] += weight * store.count;
      figures[4] += weight * squaredNorm(store);
    }
  }
  let slots: f64 = 0;
  for (let i = 0; i < store.tables.length; i++)
    slots += <f64>store.tables[i].usedRows * (keepsSeenPairs ? 4 : store.tables[i].width);
  figures.push(store.tables[0].usedRows);
  figures.push(store.tables[0].columns);
  figures.push(parts);
  figures.push(slots);
}

/** Of the open site. */
export function squaredNorm(store: Store): f64 {
  if (store.hasOnlyOnes) return store.count;
  let sum: f64 = 0;
  for (let i = 0; i < store.count; i++) sum += <f64>store.value(i) * store.value(i);
  return sum;
}
