// The algorithms for trees on scores that the host wrote, which need no model.

import { answer, figures, integers, packet } from '../../io';
import { newTreeSearch, newTreeSum } from './algorithms';
import { Arcs, TreeSum } from './arcs';
import { Relations, TreeRanking } from './n-best';

const scores = new Arcs();
const marginals = new Arcs();
/** For all trees and for projective ones, made at first use. */
const rankings: TreeRanking[] = [];
const sums: TreeSum[] = [];

/** Reads f64 scores laid out as in `Arcs`. */
function readArcs(length: i32): void {
  const size = (length + 1) * (length + 1);
  scores.length = length;
  scores.values.copyOf(packet.take(2 * size), size);
  for (let kind = sums.length; kind < 2; kind++) {
    rankings.push(new TreeRanking(newTreeSearch(kind == 1), new Relations()));
    sums.push(newTreeSum(kind == 1));
  }
}

/** Reads arcs. The result is the heads of up to `n` best trees, end to end; the best score is returned. */
export function bestTrees(length: i32, isProjective: bool, n: i32): f64 {
  readArcs(length);
  const best = rankings[i32(isProjective)].run(scores, n, integers, figures);
  answer<i32>(integers);
  return best;
}

/** Reads arcs. The result is their marginals, laid out alike; log Z is returned. */
export function sumTrees(length: i32, isProjective: bool): f64 {
  readArcs(length);
  const logZ = sums[i32(isProjective)].run(scores, marginals);
  answer<f64>(marginals.values);
  return logZ;
}
