// The algorithms for grammars on rules and scores that the host wrote, which need no model.

import { answer, figures, integers, packet } from '../../io';
import { Quad } from '../../numeric/simd';
import { Floats } from '../../numeric/vector';
import { Tempering } from '../shared/tempering';
import { Chart } from './chart';
import { Cky } from './cky';
import { InsideOutside } from './inside-outside';
import { NBestParses } from './n-best';
import { Rules } from './rules';

const rules = new Rules();
const chart = new Chart(rules);
const ranking = new NBestParses(new Cky(chart));
const sums = new InsideOutside(chart);
const expected = new Floats();

/** Reads rules, a padded row of their scores, and one for each span. Returns how many scores that makes. */
function readChart(length: i32, beta: f32): i32 {
  rules.read(packet);
  const slots = Quad.pad(rules.slotCount);
  const count = slots + ((length * (length + 1)) >> 1) * Quad.pad(rules.labelCount);
  const scores = packet.take(count);
  Tempering.scale(scores, scores, beta, count);
  chart.setScores(length, scores + 4 * slots, scores, 0);
  return count;
}

/** Reads a chart. The result is up to `n` best derivations, at one length; how many is returned. */
export function bestParses(length: i32, n: i32): i32 {
  readChart(length, 1);
  ranking.run(n, integers, figures);
  answer<i32>(integers);
  return figures.length;
}

/** Reads a chart. The result is the expected use of each score under p ∝ exp(β·score); log Z is returned. */
export function sumParses(length: i32, beta: f32): f64 {
  const counts = expected.zeros(readChart(length, beta));
  const logZ = sums.sum();
  if (isFinite(logZ)) sums.addMarginals(counts + 4 * Quad.pad(rules.slotCount), counts, 0);
  answer<f32>(expected);
  return logZ;
}
