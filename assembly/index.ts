export * from './api/inference';
export * from './api/input';
export * from './api/prediction';
export { openPacket, RESULT, setStructure } from './api/state';
export * from './api/training';
