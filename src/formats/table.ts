import { arff } from './arff';
import { columns } from './columns/index';
import { conllu } from './conllu/index';
import { crfsuite } from './crfsuite/index';
import { csv } from './csv';
import type { Format } from './format';
import { jsonl } from './jsonl/index';
import { libsvm } from './libsvm/index';
import { penn } from './penn/index';

export const formats: readonly Format[] = [columns, jsonl, conllu, crfsuite, csv, libsvm, arff, penn];

/** The format that a file's extension names, after an optional `.gz`; otherwise `columns`. */
export function formatOfFile(file: string): Format {
  const name = file.toLowerCase().replace(/\.gz$/, '');
  return formats.find(({ extensions }) => extensions.some((ending) => name.endsWith(ending))) ?? columns;
}

export const holds = (format: Format, kind: string): boolean => format.structures?.includes(kind) ?? true;
