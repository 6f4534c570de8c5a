export * from './api/inference';
export * from './api/input';
export { loadSupportVectors, setKernel } from './api/kernel';
export * from './api/prediction';
export { openPacket, RESULT, setStructure } from './api/state';
export * from './api/training';
export * from './api/weights';
