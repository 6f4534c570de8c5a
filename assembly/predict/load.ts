// Reads the sections of a model file. A format that is scored in another way sets `predictor.scorer`.

import { TfIdf } from '../features/text/tf-idf';
import { TableReader } from '../features/weights/table-reader';
import { packet } from '../io';
import { examples, predictor } from './predictor';

/** Reads a section of a model file. */
export function loadTable(index: i32, byteCount: i32): void {
  const table = examples.table(index);
  const reader = new TableReader(table, table.height, table.columns, examples.weights.values, 1, true);
  reader.read(packet.take((byteCount + 3) >> 2), byteCount);
  examples.isLearning = false;
}

/** Reads the section of a model file that holds the idf. `norm` is that of a text's attributes. */
export function loadIdf(byteCount: i32, norm: f64): void {
  predictor.tfIdf = new TfIdf(examples, norm);
  predictor.tfIdf.load(packet.take((byteCount + 3) >> 2), byteCount);
}
