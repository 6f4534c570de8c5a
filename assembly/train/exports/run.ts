// Drives a training run, and writes its weights.

import { Kernel } from '../../features/kernel/kernels';
import { TableWriter } from '../../features/weights/table-writer';
import { answer, figures } from '../../io';
import { kernel } from '../../predict/kernel';
import { examples } from '../../predict/predictor';
import { beatsCommonest } from '../baseline';
import { KernelFeatures } from '../features/kernel-features';
import { trainer } from '../trainer';

export { Stage } from '../training';

const writer = new TableWriter();

export function beginStage(stage: i32): void {
  trainer.training.begin(stage);
}

export function resumeStage(deadline: f64): bool {
  return trainer.training.resume(deadline);
}

/** The result is the last certificate's primal and dual, and 1 if a solver without a dual has converged. */
export function certificate(): void {
  figures.length = 0;
  figures.push(trainer.training.solver.primal);
  figures.push(trainer.training.solver.dual);
  figures.push(f64(trainer.training.solver.hasConverged));
  answer<f64>(figures);
}

/** After a certificate. */
export function isInformative(): bool {
  return beatsCommonest(trainer.training.solver.problem);
}

/** The result is the table's section of a model file. */
export function writeTable(table: i32, keepsEmpty: bool): void {
  writer.write(examples.table(table), trainer.linear.active, keepsEmpty);
  answer<u8>(writer.bytes);
}

/** Gathers a kernel model's support vectors. The result is their count, and the kernel's γ. */
export function findSupportVectors(): void {
  for (let i = 0; i < trainer.supportTables.length; i++) trainer.supportTables[i].free();
  trainer.supportTables = changetype<KernelFeatures>(trainer.kernelFeatures).supportTables();
  figures.length = 0;
  figures.push(trainer.supportTables[0].columns);
  figures.push(changetype<Kernel>(kernel).gamma);
  answer<f64>(figures);
}

/** The result is the section of their points (0) or of their coefficients (1). */
export function writeSupportTable(index: i32): void {
  writer.write(trainer.supportTables[index], trainer.supportTables[index].weights.values, true);
  answer<u8>(writer.bytes);
}
