import type { Tasks } from '../../../structures/kinds';
import { dependencyView } from './dependencies';
import { chainView, graphView, multiclassView, taggerView } from './labels';
import { matchingView, multilabelView } from './sets';
import { extractorView, grammarView } from './spans';
import type { View } from './types';
import { laplacianView } from './values';

/** The command line refuses `custom`, which is code. */
export type Kind = Exclude<keyof Tasks, 'custom'>;

export const views: Readonly<Record<Kind, View>> = {
  chain: chainView,
  dependencyTree: dependencyView,
  extractor: extractorView,
  grammar: grammarView,
  graph: graphView,
  laplacian: laplacianView,
  matching: matchingView,
  multiclass: multiclassView,
  multilabel: multilabelView,
  tagger: taggerView,
};
