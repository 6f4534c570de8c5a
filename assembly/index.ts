export * from './api/chain';
export * from './api/input';
export { loadSupportVectors, setKernel } from './api/kernel';
export * from './api/latent';
export * from './api/prediction';
export { openPacket, RESULT } from './api/state';
export * from './api/training';
export * from './api/weights';
