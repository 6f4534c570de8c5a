// Sets up a training run, drives it and writes its weights.

import { LinearFeatures } from '../features/linear';
import { TableWriter } from '../features/table-writer';
import { Random } from '../numeric/random';
import { Doubles } from '../numeric/vector';
import { gaussianPrior } from '../priors/gaussian';
import { Problem } from '../solvers/problem';
import { Smo } from '../solvers/smo';
import { Training } from '../solvers/training';
import { examples, packet, setResult, structure } from './state';

let features!: LinearFeatures;
let training!: Training;
const writer = new TableWriter();
const figures = new Doubles();

export function dropRare(table: i32, minCount: i32): void {
  examples.dropRare(table, minCount);
}

export function setTargets(): void {
  structure.readTargets(packet);
}

export function startTraining(C: f64, seed: f64): void {
  examples.layOut();
  features = new LinearFeatures(examples, gaussianPrior(1));
  features.expectRows();
  const problem = new Problem(examples, structure, features, C, new Random(<u64>seed));
  training = new Training(new Smo(problem));
}

export function beginStage(stage: i32): void {
  training.begin(stage);
}

export function resumeStage(deadline: f64): bool {
  return training.resume(deadline);
}

/** The result is the primal and the dual of the last certificate. */
export function certificate(): void {
  figures.length = 0;
  figures.push(training.primal);
  figures.push(training.dual);
  setResult(figures.data, 8 * figures.length);
}

/** The result is the table's section of a model file. */
export function writeTable(table: i32, keepsEmpty: bool): void {
  writer.write(examples.table(table), features.shown, keepsEmpty);
  setResult(writer.bytes.data, writer.bytes.length);
}
