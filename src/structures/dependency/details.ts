// What a dependency model's schema remembers, and the tables that follow from it.

import { isRecord } from '../../base/values';
import type { Options, Schema, TableShape } from '../contract';
import { areStrings, isFeatureSet, keyNamer } from './templates';
import type { Lexicon } from './words';

export const RELATION_TABLE = 0;
/** The one relation of a model that was trained without any. */
export const NO_RELATION = 'arc';
export const MAX_RELATIONS = 1000;
/** The states of an arc's site: it uses the first, and the one for its length. */
export const ARC_STATES = ['arc', 'arc 1', 'arc 2-4', 'arc 5+'];

/** The meaning of templates and sites. A release that changes it counts on, and keeps the old for old models. */
export const VERSION = 1;

/** The first-order model that chooses the arcs of a second-order one. */
export interface SavedPruner extends Lexicon {
  /** A word keeps at most so many heads, each with more than this share of the likeliest's probability. */
  readonly mostHeads: number;
  readonly leastShare: number;
}

export interface Details extends Lexicon {
  readonly version: number;
  readonly hasRelations: boolean;
  /** The relations that training saw on the root's arc, if it saw none of them on another. */
  readonly rootRelations: readonly string[];
  readonly pruner?: SavedPruner;
}

export const detailsOf = (schema: Schema): Details => schema.details as unknown as Details;

/** The pruner's two tables of weights. */
export const PRUNER_SECTIONS = ['pruner0', 'pruner1'];

export const sectionsOf = (schema: Schema): string[] => (detailsOf(schema).pruner ? PRUNER_SECTIONS : []);

const isPruner = ({ mostHeads, leastShare, features: _, values: __, ...rest }: Options): boolean =>
  Number.isInteger(mostHeads) &&
  typeof leastShare === 'number' &&
  leastShare >= 0 &&
  Object.keys(rest).length === 0;

export function checkDetails({ details, labels, columns = 0, dense }: Schema, options: Options): void {
  const { version, hasRelations, rootRelations, pruner, features, values, ...rest } = details ?? {};
  const isLexicon = (given: Options): boolean =>
    isFeatureSet(given.features, columns) &&
    areStrings(given.values) &&
    new Set(given.values).size === given.values.length;
  if (version !== VERSION) throw new Error(`its arc features have version ${version}, not ${VERSION}`);
  const isSound =
    Object.keys(rest).length === 0 &&
    dense.length === 0 &&
    labels.length <= MAX_RELATIONS &&
    isLexicon({ features, values }) &&
    (hasRelations === true || (hasRelations === false && labels.length === 1)) &&
    areStrings(rootRelations) &&
    rootRelations.every((label) => labels.includes(label)) &&
    (options.order === 2 ? isRecord(pruner) && isLexicon(pruner) && isPruner(pruner) : pruner === undefined);
  if (!isSound) throw new Error('its arc features are ill-formed');
}

export function dependencyTables(_options: Options, schema: Schema): TableShape[] {
  const { features, values } = detailsOf(schema);
  const nameOf = keyNamer(features, values);
  return [schema.labels, ARC_STATES].map((labels) => ({ labels, dense: [], hasConstant: false, nameOf }));
}
