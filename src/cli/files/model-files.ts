import { ModelError } from '../../../bindings/errors';
import { TrainedModel } from '../../analysis/model';
import type { Model } from '../../analysis/types';
import type { DataLayout } from '../../formats/format';
import { load } from '../../index';
import type { Output } from './output-files';
import { nameOf, readBytes } from './read-files';

/** `open` makes the model of the file's bytes. Its complaints get the file's name. */
export async function readModel(path: string, open: (bytes: Uint8Array) => Model = load): Promise<Model> {
  const bytes = await readBytes(path);
  try {
    return open(bytes);
  } catch (error) {
    throw error instanceof ModelError ? new ModelError(`${nameOf(path)}: ${error.message}`) : error;
  }
}

export const modelOutput = (path: string): Output => ({ path, flag: '-o', kind: 'model' });

/** Records the layout of the training files among the model's options. */
export function recordLayout(model: Model, layout: DataLayout | undefined): Model {
  if (layout === undefined) return model;
  const { header, sections } = TrainedModel.fileOf(model);
  return new TrainedModel({ header: { ...header, training: { ...header.training, layout } }, sections });
}
