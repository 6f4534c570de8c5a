export { readColumns, writeColumns } from './columns';
export { readJsonl, writeJsonl } from './jsonl';
export type { ReadOptions } from './types';
