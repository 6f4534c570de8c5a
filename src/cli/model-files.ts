import { accessSync, constants, realpathSync, rmSync, type Stats, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { gzipSync } from 'node:zlib';
import { InputError, ModelError, optionError } from '../../bindings/errors';
import type { DataLayout } from '../formats/types';
import { load } from '../index';
import { TrainedModel } from '../model/model';
import type { Model } from '../model/types';
import type { Purpose } from './data-files';
import { causeOf } from './failure';
import { isGzipped, nameOf, readBytes } from './read-files';

export async function readModel(path: string): Promise<Model> {
  const bytes = await readBytes(path);
  try {
    return load(bytes);
  } catch (error) {
    throw error instanceof ModelError ? new ModelError(`${nameOf(path)}: ${error.message}`) : error;
  }
}

/** Records the layout of the training files among the model's options. */
export function withLayout(model: Model, layout: DataLayout | undefined): Model {
  if (layout === undefined) return model;
  const { header, sections } = TrainedModel.fileOf(model);
  return new TrainedModel({ header: { ...header, training: { ...header.training, layout } }, sections });
}

export function purposeOf(model: Model): Purpose {
  const { columns, extraColumns } = TrainedModel.fileOf(model).header.schema;
  const implied = extraColumns ? { format: 'columns', usedColumns: columns } : undefined;
  return { kind: model.kind, layout: (model.options.layout as DataLayout | undefined) ?? implied };
}

const cannotWrite = (what: string, file: string, cause: string): InputError =>
  new InputError(`cannot write ${what}: ${cause}`, { file });

function isSameFile(stats: Stats, path: string): boolean {
  try {
    const other = statSync(path);
    return other.dev === stats.dev && other.ino === stats.ino;
  } catch {
    // Reading that file will say what is wrong with it.
    return false;
  }
}

function findObstacle(path: string, inputs: readonly string[]): string | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats === undefined) {
    if (/[\\/]$/.test(path)) return 'the path names a folder';
    const folder = dirname(path);
    if (!statSync(folder, { throwIfNoEntry: false })) return `the folder ${folder} does not exist`;
  } else {
    if (stats.isDirectory()) return 'it is a folder';
    if (!stats.isFile()) return 'it is not a regular file';
    if (inputs.some((input) => isSameFile(stats, input))) return 'it is also an input, which would be lost';
    if ((stats.mode & 0o222) === 0) return 'the file is read-only';
    accessSync(path, constants.W_OK);
  }
  // An atomic write begins with a new file beside the real one, named with up to ten more digits.
  const probe = `${stats ? realpathSync(path) : path}.${String(process.pid).padStart(10, '0')}`;
  writeFileSync(probe, '', { flag: 'wx' });
  rmSync(probe);
  return undefined;
}

/** Finds out before a long run that its result could not be saved. */
export function checkWritable(path: string, inputs: readonly string[], what = 'the model'): void {
  if (path === '' || path === '-') throw optionError('-o needs the name of a file');
  let obstacle: string | undefined;
  try {
    obstacle = findObstacle(path, inputs);
  } catch (error) {
    obstacle = causeOf(error);
  }
  if (obstacle !== undefined) throw cannotWrite(what, path, obstacle);
}

/** Replaces the file whole or not at all. */
export async function writeWhole(path: string, bytes: Uint8Array, what: string): Promise<void> {
  const { default: writeFileAtomic } = await import('write-file-atomic');
  try {
    await writeFileAtomic(
      path,
      isGzipped(path) ? gzipSync(bytes) : Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length),
    );
  } catch (error) {
    throw cannotWrite(what, path, causeOf(error));
  }
}

export const writeModel = (path: string, model: Model): Promise<void> =>
  writeWhole(path, model.save(), 'the model');
