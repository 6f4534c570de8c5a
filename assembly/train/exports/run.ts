// Drives a training run, and writes its weights.

import { Kernel } from '../../features/kernel/kernels';
import { packer } from '../../features/weights/pack';
import { answer, figures } from '../../io';
import { kernel } from '../../predict/kernel';
import { beatsCommonest } from '../baseline';
import { KernelFeatures } from '../features/kernel-features';
import { trainer } from '../trainer';

export { Stage } from '../training';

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
export function packSupportTable(index: i32): void {
  answer<u8>(packer.packExactly(trainer.supportTables[index], []));
}
