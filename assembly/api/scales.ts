// Holds the numbers of training data while the host chooses their scales.

import { HeldNumbers } from '../features/numbers/held-numbers';
import { Survey } from '../features/numbers/survey';
import { answer, examples, figures, packet, reader } from './state';

let held!: HeldNumbers;
let survey!: Survey;

/** Must come before the first site. */
export function holdNumbers(): void {
  held = new HeldNumbers(examples);
  reader.sink = held;
}

/** The result is what `Survey.summarise` lists. Returns false, with no result, for a table without numbers. */
export function summariseNumbers(table: i32): bool {
  if (!held.hasNumbers(table)) return false;
  survey = new Survey(examples, held, table);
  survey.summarise(figures);
  answer<f64>(figures);
  return true;
}

/** Reads rows of the table last summarised. The result is what `Survey.draw` lists. */
export function sampleNumbers(rowCount: i32, size: i32): void {
  survey.draw(packet.take(rowCount), rowCount, size, figures);
  answer<f64>(figures);
}

/** Adds the held numbers to the sites of a table, by the scales that it now has. */
export function releaseNumbers(table: i32): void {
  held.release(table, reader.scaler);
}

export function stopHoldingNumbers(): void {
  held.free();
  reader.sink = reader.scaler;
}
