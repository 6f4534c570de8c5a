// Adds the n-grams of a text to the first site of an example, which is of table 0.

import { TfIdf } from '../features/text/tf-idf';
import { examples, packet } from './state';

let tfIdf!: TfIdf;

/** Reads the section of a model file that holds the idf. `norm` is that of a text's attributes. */
export function loadIdf(byteCount: i32, norm: f64): void {
  tfIdf = new TfIdf(examples, norm);
  tfIdf.load(packet.take((byteCount + 3) >> 2), byteCount);
}

/** Reads `count` texts, for the site last begun. */
export function addTexts(count: i32): void {
  for (let i = 0; i < count; i++) tfIdf.addTo(examples.site(examples.siteCount - 1), packet);
}

/** Reads `count` texts, for an example that is stored. */
export function addTextsTo(example: i32, count: i32): void {
  const site = examples.reopen(examples.firstSite(example));
  for (let i = 0; i < count; i++) tfIdf.addTo(site, packet);
  examples.tables[0].handles.padTo(examples.tables[0].rowCount);
}
