// Loads a model and answers questions about the one example in the store.

import { LinearFeatures } from '../features/linear';
import { Parts } from '../features/store/parts';
import { TableReader } from '../features/weights/table-reader';
import { Tempering } from '../inference/shared/tempering';
import { Doubles, Floats } from '../numeric/vector';
import { Chain } from '../structures/chain/chain';
import { gaussianPrior } from '../train/priors/gaussian';
import { supportVectors } from './kernel';
import { answer, examples, integers, packet, structure } from './state';

let features: LinearFeatures | null = null;
const scores = new Floats();
const parts = new Parts();
const tempered = new Floats();
const expected = new Floats();
const expectedIfKnown = new Floats();
const outputScores = new Doubles();

/** Calibration keeps the scores of as many examples as fit in this many floats, and scores the rest anew. */
const MAX_KEPT_SCORES = 64 << 20;
const keptScores = new Floats();

/** Reads a section of a model file. */
export function loadTable(index: i32, byteCount: i32): void {
  const table = examples.table(index);
  const reader = new TableReader(table, table.height, table.columns, examples.weights.values, 1, true);
  reader.read(packet.take((byteCount + 3) >> 2), byteCount);
  examples.isLearning = false;
}

export function setRules(): void {
  structure.readRules(packet);
}

function scoreParts(example: i32, obeysRules: bool): void {
  if (!features) features = new LinearFeatures(examples, gaussianPrior(1));
  changetype<LinearFeatures>(features).score(examples, example, scores.resize(examples.partCount(example)));
  const support = supportVectors;
  if (support) support.addScores(example, scores.data);
  if (obeysRules) structure.applyRules(example, scores.data);
}

/** Scores the example's parts for the calls that follow. */
export function scoreExample(obeysRules: bool): void {
  examples.layOut();
  scoreParts(0, obeysRules);
}

/** Reads constraints, which the calls that follow obey. */
export function constrain(): void {
  structure.constrain(0, scores.data, packet);
}

/** Writes the marginals under p ∝ exp(β·score), within the packet's constraints if asked. Returns log Z. */
function expect(example: i32, beta: f32, readsConstraints: bool, result: Floats): f64 {
  Tempering.scale(tempered.resize(scores.length), scores.data, beta, scores.length);
  if (readsConstraints) structure.constrain(example, tempered.data, packet);
  return structure.marginals(example, tempered.data, result.resize(scores.length));
}

/** As `expect`, with the marginals as the result. Constraints read here hold for this call alone. */
export function marginals(beta: f32, readsConstraints: bool): f64 {
  const logZ = expect(0, beta, readsConstraints, expected);
  answer<f32>(expected);
  return logZ;
}

/** For a chain: one pass under p ∝ exp(β·score), for the calls of `spanProbability` that follow. Returns log Z. */
export function prepareSpans(beta: f32): f64 {
  Tempering.scale(tempered.resize(scores.length), scores.data, beta, scores.length);
  return changetype<Chain>(structure).prepareSpans(0, tempered.data, expected.resize(scores.length));
}

/** Reads limits on the labels of neighbouring positions, and returns the probability that they hold. */
export function spanProbability(): f64 {
  return changetype<Chain>(structure).spanProbability(expected.data, packet);
}

/** The entropy of p ∝ exp(β·score). */
export function entropy(beta: f32): f64 {
  const logZ = expect(0, beta, false, expected);
  const zeros = expectedIfKnown.zeros(scores.length);
  return logZ - Tempering.dotDifference(expected.data, zeros, tempered.data, scores.length);
}

/**
 * Reads constraints for every example in the store, which must not change between calls. Returns the
 * derivative by β of Σ log p(constraints), leaving out those that no output obeys; NaN if scores overflow.
 */
export function likelihoodSlope(beta: f32): f64 {
  examples.layOut();
  let slope: f64 = 0;
  let end: i64 = 0;
  for (let example = 0; example < examples.exampleCount; example++) {
    const count = examples.partCount(example);
    end += count;
    if (end <= keptScores.length) scores.copyOf(keptScores.at(<i32>end - count), count);
    else {
      scoreParts(example, true);
      if (end <= MAX_KEPT_SCORES) keptScores.append(scores.data, count);
    }
    const logZ = expect(example, beta, true, expectedIfKnown);
    if (logZ == -Infinity) continue;
    if (!isFinite(logZ + expect(example, beta, false, expected))) return NaN;
    slope += Tempering.dotDifference(expectedIfKnown.data, expected.data, scores.data, count);
  }
  return slope;
}

/** The result is up to `n` best outputs, end to end; the best score is returned. */
export function nBest(n: i32): f64 {
  const best = structure.nBest(0, scores.data, n, integers, outputScores);
  answer<i32>(integers);
  return best;
}

/** The result is the score of each output of the last `nBest`. */
export function nBestScores(): void {
  answer<f64>(outputScores);
}

/** The result is the best output; its score is returned. */
export function decode(): f64 {
  const score = structure.decode(0, scores.data, integers);
  answer<i32>(integers);
  return score;
}

/** The score of the output that `setTargets` read. */
export function scoreTarget(): f64 {
  structure.target(0, parts);
  return parts.dot(examples, scores.data);
}

/** The result is, for each named attribute of a site: its value, the length of its name, and the name. */
export function listAttributes(site: i32): void {
  const table = examples.open(site);
  integers.length = 0;
  for (let i = 0; i < examples.count; i++) {
    const id = examples.row(i) - table.firstNamedRow;
    if (id < 0) continue;
    integers.push(reinterpret<i32>(examples.value(i)));
    integers.push(table.names.lengthOf(id));
    integers.append(table.names.textOf(id), (table.names.lengthOf(id) + 1) >> 1);
  }
  answer<i32>(integers);
}
