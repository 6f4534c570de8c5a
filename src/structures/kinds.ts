import { ModelError, optionError } from '../../bindings/errors';
import { checkOptions } from '../base/option-specs';
import { articleOf, describe, isRecord } from '../base/values';
import { type Chain, chainDefinition } from './chain/index';
import type { Ability, Definition, Options } from './contract';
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

export interface CheckedStructure {
  readonly kind: keyof Tasks;
  readonly options: Options;
}

export function checkStructure(structure: unknown): CheckedStructure {
  if (!isRecord(structure) || !isKind(structure.kind)) {
    const calls = Object.keys(definitions).map((kind) => `${kind}()`);
    throw optionError(`a structure is the result of one of ${calls.join(', ')}, not ${describe(structure)}`);
  }
  return {
    kind: structure.kind,
    options: checkOptions(structure.options ?? {}, definitions[structure.kind].options),
  };
}

/** The figure of `evaluate` that judges a model of this kind on validation examples. */
export const headlineOf = (kind: keyof Tasks): string => definitions[kind].figures?.headline ?? 'f1';

/** Whether lower is better for this figure of `evaluate`. */
export const isError = (kind: keyof Tasks, figure: unknown): boolean =>
  definitions[kind].figures?.errors.includes(figure as string) ?? false;

/** Why the structure cannot do this, if it cannot. */
export const obstacleTo = ({ kind, options }: CheckedStructure, ability: Ability): string | undefined =>
  definitions[kind].lacks?.(options)[ability];

/** `wanted` names what the user asked for. */
export function requireAbility(
  structure: CheckedStructure,
  ability: Ability,
  wanted: string = ability,
): void {
  const reason = obstacleTo(structure, ability);
  if (reason !== undefined) throw optionError(`${structure.kind}() cannot do ${wanted}: ${reason}`);
}

/** Throws unless a model of this structure answers `marginals`, once it has a temperature. */
export function requireMarginals(structure: CheckedStructure): void {
  requireAbility(structure, 'marginals');
  const reason = obstacleTo(structure, 'decodeMarginals');
  if (reason !== undefined)
    throw new ModelError(`${articleOf(structure.kind)} ${structure.kind} has no marginals; ${reason}`);
}
