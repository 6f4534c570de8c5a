import type { DataName } from '../data/sets';
import type { Cache } from './cache';

export interface Experiment {
  title: string;
  /** The experiment is skipped unless all of these are present. */
  data: readonly DataName[];
  run(cache: Cache): Promise<void>;
}
