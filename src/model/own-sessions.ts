import type { Weight } from '../analysis/weights/weights';
import type { Tasks } from '../structures/kinds';
import { LaplacianSession } from '../structures/laplacian/session';
import type { Header } from './file/header';

/** Answers for a model whose weights are not tables in the core. */
export interface OwnSession {
  predict(input: unknown, constraints: unknown): unknown;
  score(input: unknown, output: unknown): number;
  attributes(input: unknown): never;
  explain(input: unknown, constraints: unknown): unknown[];
  weights(options: unknown): Iterable<Weight>;
  /** The header without the weights of a smaller absolute value. */
  prune(threshold: number): Header;
}

const SESSIONS: Partial<Record<keyof Tasks, new (header: Header) => OwnSession>> = {
  laplacian: LaplacianSession,
};

/** `undefined` for the kinds that `Session` serves. */
export function ownSessionOf(header: Header): OwnSession | undefined {
  const Own = SESSIONS[header.structure.kind];
  return Own && new Own(header);
}
