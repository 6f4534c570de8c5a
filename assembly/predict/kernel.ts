// Chooses the kernel of a training run or of a saved model.

import { JensenTsallis, Kernel, Polynomial, Rbf } from '../features/kernel/kernels';
import { SupportVectors } from '../features/kernel/support-vectors';
import { TableReader } from '../features/weights/table-reader';
import { packet } from '../io';
import { examples, predictor } from './predictor';

export let kernel: Kernel | null = null;

export enum KernelKind {
  Polynomial,
  Rbf,
  JensenTsallis,
}

/** `shape` is the degree or q, and a `gamma` of NaN is worked out. */
export function setKernel(kind: KernelKind, shape: f64, gamma: f64, offset: f64): void {
  let chosen: Kernel;
  if (kind == KernelKind.Polynomial) chosen = new Polynomial(<i32>shape, <f32>offset);
  else if (kind == KernelKind.Rbf) chosen = new Rbf();
  else chosen = new JensenTsallis(<f32>shape);
  chosen.gamma = gamma;
  kernel = chosen;
}

/** Reads two sections of a model file, after all the others: `count` points, and their coefficients. */
export function loadSupportVectors(count: i32, pointBytes: i32, coefficientBytes: i32): void {
  const support = new SupportVectors(examples, changetype<Kernel>(kernel), count);
  for (let i = 0; i < 2; i++) {
    const table = i == 0 ? support.points : support.coefficients;
    const byteCount = i == 0 ? pointBytes : coefficientBytes;
    const reader = new TableReader(table, 1, table.columns, table.weights.values, 1, true);
    reader.read(packet.take((byteCount + 3) >> 2), byteCount);
  }
  support.prepare();
  predictor.scorer = support;
}
