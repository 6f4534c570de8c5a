export { readColumns, writeColumns } from './columns';
export { type ConlluOptions, readConllu } from './conllu';
export { readCrfsuite } from './crfsuite';
export { type CsvOptions, readCsv } from './csv';
export { importCrfpp } from './import/crfpp';
export { importCrfsuite } from './import/crfsuite';
export { readJsonl, writeJsonl } from './jsonl';
export { readLibsvm } from './libsvm';
export type { PartialOptions, ReadOptions } from './types';
