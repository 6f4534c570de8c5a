// The one scorer that judges every tool. It shares no code with the package's `evaluate`.
import { countTokens, type Sequence } from '../data/sets';

type Truth = readonly Sequence<unknown>[];
export type Predictions = readonly (readonly string[])[];

function checkLengths(truth: Truth, predictions: Predictions): void {
  const isAligned =
    predictions.length === truth.length &&
    truth.every(({ output }, index) => output.length === predictions[index].length);
  if (!isAligned) throw new Error('The predictions do not line up with the test data.');
}

/** The share of tokens with the right label. */
export function tokenAccuracy(truth: Truth, predictions: Predictions): number {
  checkLengths(truth, predictions);
  const right = truth.flatMap(({ output }, index) =>
    output.filter((label, position) => label === predictions[index][position]),
  );
  return right.length / countTokens(truth);
}

/** A key for each chunk of BIO labels. As in conlleval, an `I-` that continues nothing opens a chunk. */
function chunks(labels: readonly string[], sequence: number): string[] {
  const found: string[] = [];
  for (let start = 0, end = 1; start < labels.length; start = end++) {
    if (labels[start] === 'O') continue;
    const type = labels[start].slice(2);
    while (labels[end] === `I-${type}`) end++;
    found.push(`${sequence} ${start} ${end} ${type}`);
  }
  return found;
}

/** F1 over whole chunks. */
export function chunkF1(truth: Truth, predictions: Predictions): number {
  checkLengths(truth, predictions);
  const wanted = new Set(truth.flatMap(({ output }, index) => chunks(output, index)));
  const found = predictions.flatMap(chunks);
  return (2 * found.filter((chunk) => wanted.has(chunk)).length) / (wanted.size + found.length);
}
