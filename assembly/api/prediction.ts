// Loads a model and answers questions about the one example in the store.

import { LinearFeatures } from '../features/linear';
import { Parts } from '../features/parts';
import { TableReader } from '../features/table-reader';
import { Floats } from '../numeric/vector';
import { gaussianPrior } from '../priors/gaussian';
import { examples, integers, packet, setResult, structure } from './state';

let features: LinearFeatures | null = null;
const scores = new Floats();
const parts = new Parts();

/** Reads a section of a model file. */
export function loadTable(index: i32, byteCount: i32): void {
  const table = examples.table(index);
  const reader = new TableReader(table, table.height, table.columns, examples.weights.values, 1, true);
  reader.read(packet.take((byteCount + 3) >> 2), byteCount);
  examples.isLearning = false;
}

export function setRules(): void {
  structure.readRules(packet);
}

/** Scores the example's parts for the calls that follow. */
export function scoreExample(obeysRules: bool): void {
  if (!features) features = new LinearFeatures(examples, gaussianPrior(1));
  examples.layOut();
  changetype<LinearFeatures>(features).score(examples, 0, scores.resize(examples.partCount(0)));
  if (obeysRules) structure.applyRules(0, scores.data);
}

/** The result is the best output; its score is returned. */
export function decode(): f64 {
  const score = structure.decode(0, scores.data, integers);
  setResult(integers.data, 4 * integers.length);
  return score;
}

/** The score of the output that `setTargets` read. */
export function scoreTarget(): f64 {
  structure.target(0, parts);
  return parts.dot(examples, scores.data);
}

/** The result is, for each named attribute of a site: its value, the length of its name, and the name. */
export function listAttributes(site: i32): void {
  const table = examples.open(site);
  integers.length = 0;
  for (let i = 0; i < examples.count; i++) {
    const id = examples.row(i) - table.firstNamedRow;
    if (id < 0) continue;
    integers.push(reinterpret<i32>(examples.value(i)));
    integers.push(table.names.lengthOf(id));
    integers.append(table.names.textOf(id), (table.names.lengthOf(id) + 1) >> 1);
  }
  setResult(integers.data, 4 * integers.length);
}
