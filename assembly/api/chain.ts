// Chains: the structure, and its algorithms on scores that the host wrote, which need no model.

import { ForwardBackward } from '../inference/chain/forward-backward';
import { NBest } from '../inference/chain/n-best';
import { Trellis } from '../inference/chain/trellis';
import { Tempering } from '../inference/shared/tempering';
import { Doubles, Floats } from '../numeric/vector';
import { Chain } from '../structures/chain/chain';
import { Multiclass } from '../structures/chain/multiclass';
import { answer, examples, integers, packet, useStructure } from './state';

const trellis = new Trellis(0);
const ranking = new NBest();
const forwardBackward = new ForwardBackward();
const pathScores = new Doubles();
const nodeMarginals = new Floats();

export function setChain(labels: i32): void {
  useStructure(new Chain(examples, labels));
}

export function setMulticlass(labels: i32): void {
  useStructure(new Multiclass(examples, labels));
}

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
  const best = ranking.run(trellis, n, integers, pathScores);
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
