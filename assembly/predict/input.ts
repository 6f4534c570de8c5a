// Puts sites and examples into the store.

import { Templates } from '../features/text/templates';
import { answer, integers, packet } from '../io';
import { examples, predictor } from './predictor';

const POSITIONS_AT_ONCE = 256;

/** Must come before the table's first site. */
export function setDenseWidth(table: i32, width: i32): void {
  examples.table(table).denseWidth = width;
}

/** Reads the attributes of `count` sites of one table. */
export function addSites(table: i32, count: i32): void {
  for (let i = 0; i < count; i++) {
    examples.beginSite(table);
    predictor.reader.read(packet);
  }
}

/** Reads a name, and returns its row. A table that lacks it gains it, with no weights. */
export function rowOfName(index: i32): i32 {
  const table = examples.table(index);
  const row = table.firstNamedRow + table.names.read(packet, true);
  table.handles.padTo(table.rowCount);
  return row;
}

/** Reads what `Scales.read` does. */
export function setScales(table: i32): void {
  predictor.reader.scaler.scalesOf(table).read(packet);
}

export function endExample(nodeCount: i32, weight: f64): void {
  examples.endExample(nodeCount, weight);
}

export function clearExamples(): void {
  examples.clear();
}

export function setTemplates(): void {
  predictor.templates = new Templates(packet);
}

/** Reads the cells of `length` tokens. The result is the position and column of each that `setFields` must describe. */
export function setCells(length: i32): i32 {
  predictor.templates.readCells(packet, length, integers);
  answer<i32>(integers);
  return integers.length;
}

/** Reads the further fields of those cells, which completes the tokens for `expandSites`. */
export function setFields(): void {
  predictor.templates.tokens.readFields(packet);
}

/** Adds a site for each position in a range from a group of templates, and from the packet if `readsMore`. */
export function expandSites(group: i32, table: i32, start: i32, end: i32, readsMore: bool): void {
  const names = examples.table(table).names;
  for (let first = start; first < end; first += POSITIONS_AT_ONCE) {
    const positions = min(POSITIONS_AT_ONCE, end - first);
    const count = predictor.templates.expand(group, first, first + positions, names, examples.isLearning);
    for (let i = 0; i < positions; i++) {
      const site = examples.beginSite(table);
      examples.addNamed(site, predictor.templates.ids.at(i * count), count);
      if (readsMore) predictor.reader.read(packet);
    }
  }
}

/** Reads `count` texts, and adds their n-grams to the site last begun. */
export function addTexts(count: i32): void {
  for (let i = 0; i < count; i++) predictor.tfIdf.addTo(examples.site(examples.siteCount - 1), packet);
}
