// The one list of kinds, for `load`, the workers and the command line. All else asks a structure for its definition.

import { chainDefinition } from './chain/train';
import type { Definition } from './contract';
import { customDefinition } from './custom/train';
import { dependencyTreeDefinition } from './dependency/train';
import type { DependencyTree } from './dependency/types';
import { extractorDefinition } from './extractor/train';
import { grammarDefinition } from './grammar/train';
import { graphDefinition } from './graph/train';
import type * as makers from './index';
import { laplacianDefinition } from './laplacian/train';
import { matchingDefinition } from './matching/train';
import { multiclassDefinition } from './multiclass/train';
import { multilabelDefinition } from './multilabel/train';
import { taggerDefinition } from './tagger/train';
import type { Structure } from './types';

/** The types that go with what a function makes. A parser is taken to be of the first order, which has the most methods. */
type TaskOf<Maker> = Maker extends (options: never) => Structure<infer T>
  ? T['kind'] extends 'dependencyTree'
    ? DependencyTree
    : T
  : never;

/**
 * The types of each kind of structure, by its name.
 * @interface
 */
export type Tasks = { [T in TaskOf<(typeof makers)[keyof typeof makers]> as T['kind']]: T };

export const definitions: Readonly<Record<keyof Tasks, Definition>> = {
  chain: chainDefinition,
  multiclass: multiclassDefinition,
  multilabel: multilabelDefinition,
  tagger: taggerDefinition,
  extractor: extractorDefinition,
  custom: customDefinition,
  matching: matchingDefinition,
  graph: graphDefinition,
  grammar: grammarDefinition,
  laplacian: laplacianDefinition,
  dependencyTree: dependencyTreeDefinition,
};

export const isKind = (kind: unknown): kind is keyof Tasks =>
  typeof kind === 'string' && Object.hasOwn(definitions, kind);

export const definitionOf = (kind: unknown): Definition | undefined =>
  isKind(kind) ? definitions[kind] : undefined;
