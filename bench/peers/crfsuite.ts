import { type Measured, measure } from '../harness/measure';
import { writeScratch } from '../harness/paths';
import { python } from '../harness/python';
import { run } from '../harness/run';
import type { Predictions } from '../harness/score';

/** A gzipped column file with a file of CRF++ templates, or a file from `writeAttributes`. */
export interface Source {
  data: string;
  templates?: string;
}

export interface Method {
  algorithm: 'lbfgs' | 'ap';
  /** Under CRFsuite's own names. */
  parameters: Record<string, number | boolean>;
}

export interface Training {
  /** The time inside `Trainer.train`, without reading the data or making attributes. */
  trainSeconds: number;
  iterations: number;
  loss: number;
}

export interface AttributeExample {
  /** The attributes of each position, with their values. */
  input: Map<string, number>[];
  output: readonly string[];
}

export const DEFAULT_LBFGS: Method = { algorithm: 'lbfgs', parameters: {} };

export function elasticNet(iterations: number): Method {
  return { algorithm: 'lbfgs', parameters: { c1: 0.1, c2: 0.1, max_iterations: iterations } };
}

const job = (command: string, fields: object): string[] =>
  python('peers/run_crfsuite.py', JSON.stringify({ command, ...fields }));

export function version(): string {
  return JSON.parse(run(job('version', {})));
}

export function writeAttributes(name: string, examples: readonly AttributeExample[]): Source {
  const lines = examples.map(({ input, output }) =>
    JSON.stringify({ input: input.map((attributes) => Object.fromEntries(attributes)), output }),
  );
  return { data: writeScratch(`${name}.jsonl`, lines.join('\n')) };
}

export function train(source: Source, method: Method, model: string): Measured<Training> {
  return measure(job('train', { ...source, ...method, model }));
}

export function tag(model: string, source: Source): Predictions {
  return JSON.parse(run(job('tag', { ...source, model })));
}

/** The seconds of a pass over ready-made `ItemSequence`s. */
export const readyMadeSeconds = (model: string, source: Source): number =>
  JSON.parse(run(job('ready_made', { ...source, model })));
