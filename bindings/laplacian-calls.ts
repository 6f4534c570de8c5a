import type { PacketWriter } from './packet';

/** In the order of `EdgeMode` in assembly/structures/laplacian/interior-point.ts. */
export const EDGE_MODES = ['fixed', 'nonneg', 'abs'] as const;

/** The functions of assembly/api/laplacian.ts. */
export interface LaplacianCalls {
  beginDenoising(nodeCount: number, edgeCount: number, hasSlopes: boolean): void;
  resumeDenoising(deadline: number): number;
  setImage(
    index: number,
    nodeCount: number,
    nodeColumns: number,
    edgeCount: number,
    edgeColumns: number,
  ): void;
  estimateImage(index: number): void;
  beginImageMap(index: number): void;
  measureImageMap(index: number): void;
  beginProgram(imageCount: number, mode: number, rho: number, largestCost: number, tolerance: number): void;
  resumeProgram(deadline: number): number;
  addToMetric(index: number, start: number, count: number): void;
  closeMetric(ridge: number): void;
  divideByMetric(count: number): void;
}

/** Writes each array as it lies in memory. */
export function writeArrays(packet: PacketWriter, ...arrays: readonly (Float64Array | Uint32Array)[]): void {
  for (const { buffer, byteOffset, byteLength } of arrays)
    packet.bytes(new Uint8Array(buffer, byteOffset, byteLength));
}
