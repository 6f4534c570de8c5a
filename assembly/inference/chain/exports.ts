// The algorithms for chains on scores that the host wrote, which need no model.

import { answer, figures, integers, packet } from '../../io';
import { Floats } from '../../numeric/vector';
import { Tempering } from '../shared/tempering';
import { ForwardBackward } from './forward-backward';
import { NBest } from './n-best';
import { Trellis } from './trellis';

const trellis = new Trellis(0);
const ranking = new NBest();
const forwardBackward = new ForwardBackward();
const nodeMarginals = new Floats();

/** Reads a padded row of scores for each position, and then one of transitions for each label. */
function readTrellis(length: i32, labels: i32): void {
  trellis.length = length;
  trellis.labels = labels;
  trellis.nodes = packet.take(length * trellis.stride);
  trellis.transitions = packet.take(labels * trellis.stride);
}

/** Reads a trellis. The result is up to `n` best paths, end to end; the best score is returned. */
export function bestPaths(length: i32, labels: i32, n: i32): f64 {
  readTrellis(length, labels);
  const best = ranking.run(trellis, n, integers, figures);
  answer<i32>(integers);
  return best;
}

/** Reads a trellis. The result is the marginals of its nodes under p ∝ exp(β·score); log Z is returned. */
export function sumPaths(length: i32, labels: i32, beta: f32): f64 {
  readTrellis(length, labels);
  Tempering.scale(trellis.nodes, trellis.nodes, beta, (length + labels) * trellis.stride);
  const logZ = forwardBackward.run(trellis, nodeMarginals.resize(length * trellis.stride), 0, 0);
  answer<f32>(nodeMarginals);
  return logZ;
}
