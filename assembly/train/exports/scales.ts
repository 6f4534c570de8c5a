// Holds the numbers of training data while the host chooses their scales.

import { answer, figures, packet } from '../../io';
import { examples, predictor } from '../../predict/predictor';
import { HeldNumbers } from '../fitting/held-numbers';
import { SparseRows } from '../fitting/sparse-rows';
import { Survey } from '../fitting/survey';
import { trainer } from '../trainer';

const sparseRows = new SparseRows(examples);

/** Must come before the first site. */
export function holdNumbers(): void {
  trainer.held = new HeldNumbers(examples);
  predictor.reader.sink = trainer.held;
}

/** Reads `count` times what `SparseRows.read` does. Numbers that will not be scaled need not be held. */
export function addSparseRows(count: i32, hasConstant: bool, hasPairs: bool, isScaled: bool): void {
  for (let i = 0; i < count; i++)
    sparseRows.read(packet, hasConstant, hasPairs, isScaled ? trainer.held : null);
}

/** The result is what `Survey.summarise` lists. Returns false, with no result, for a table without numbers. */
export function summariseNumbers(table: i32): bool {
  if (!trainer.held.hasNumbers(table)) return false;
  trainer.survey = new Survey(examples, trainer.held, table);
  trainer.survey.summarise(figures);
  answer<f64>(figures);
  return true;
}

/** Reads rows of the table last summarised. The result is what `Survey.draw` lists. */
export function sampleNumbers(rowCount: i32, size: i32): void {
  trainer.survey.draw(packet.take(rowCount), rowCount, size, figures);
  answer<f64>(figures);
}

/** Adds the held numbers to the sites of a table, by the scales that it now has. */
export function releaseNumbers(table: i32): void {
  trainer.held.release(table, predictor.reader.scaler);
}

export function stopHoldingNumbers(): void {
  predictor.reader.sink = predictor.reader.scaler;
}
