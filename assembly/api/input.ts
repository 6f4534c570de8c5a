// Puts sites and examples into the store.

import { Templates } from '../features/templates';
import { examples, packet } from './state';

const POSITIONS_AT_ONCE = 256;

let templates!: Templates;

/** Must come before the table's first site. */
export function setDenseWidth(table: i32, width: i32): void {
  examples.table(table).denseWidth = width;
}

/** Reads the attributes of `count` sites of one table. */
export function addSites(table: i32, count: i32): void {
  for (let i = 0; i < count; i++) examples.readAttributes(examples.beginSite(table), packet);
}

export function endExample(nodeCount: i32, weight: f64): void {
  examples.endExample(nodeCount, weight);
}

export function clearExamples(): void {
  examples.clear();
}

export function setTemplates(): void {
  templates = new Templates(packet);
}

/** Reads a string and returns its id as the value of a token's field. */
export function internValue(): i32 {
  return templates.values.read(packet, true);
}

export function forgetValues(): void {
  templates.forgetValues();
}

/** Reads `length` tokens for `expandSites`. */
export function setTokens(length: i32): void {
  templates.readTokens(packet, length);
}

/** Adds a site for each position in a range from a group of templates, and from the packet if `readsMore`. */
export function expandSites(group: i32, table: i32, start: i32, end: i32, readsMore: bool): void {
  const names = examples.table(table).names;
  for (let first = start; first < end; first += POSITIONS_AT_ONCE) {
    const positions = min(POSITIONS_AT_ONCE, end - first);
    const count = templates.expand(group, first, first + positions, names, examples.isLearning);
    for (let i = 0; i < positions; i++) {
      const site = examples.beginSite(table);
      examples.addNamed(site, templates.ids.at(i * count), count);
      if (readsMore) examples.readAttributes(site, packet);
    }
  }
}
