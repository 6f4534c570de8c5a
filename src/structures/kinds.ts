// The one list of kinds, for `load`, the workers and the command line. All else asks a structure for its definition.

import { type Chain, chainDefinition } from './chain/index';
import type { Definition } from './contract';
import { customDefinition } from './custom/index';
import type { Custom } from './custom/types';
import { dependencyTreeDefinition } from './dependency/index';
import type { DependencyTree } from './dependency/types';
import { type Extractor, extractorDefinition } from './extractor/index';
import { grammarDefinition } from './grammar/index';
import type { Grammar } from './grammar/types';
import { graphDefinition } from './graph/index';
import type { Graph } from './graph/types';
import { laplacianDefinition } from './laplacian/index';
import type { Laplacian } from './laplacian/types';
import { type Matching, matchingDefinition } from './matching/index';
import { type Multiclass, multiclassDefinition } from './multiclass/index';
import { multilabelDefinition } from './multilabel/index';
import type { Multilabel } from './multilabel/types';
import { type Tagger, taggerDefinition } from './tagger/index';

/** The types of each kind of structure. */
export interface Tasks {
  chain: Chain;
  custom: Custom;
  dependencyTree: DependencyTree;
  extractor: Extractor;
  matching: Matching;
  graph: Graph;
  grammar: Grammar;
  laplacian: Laplacian;
  multiclass: Multiclass;
  multilabel: Multilabel;
  tagger: Tagger;
}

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
