import { Packet } from '../../numeric/packet';
import { Row } from '../../numeric/simd';
import { Doubles, Ints } from '../../numeric/vector';

/** One cell's share of a mutual information, times the total weight. */
function cell(joint: f64, first: f64, second: f64, total: f64): f64 {
  return joint > 1e-12 * total ? joint * Math.log((joint * total) / (first * second)) : 0;
}

function information(both: f64, first: f64, second: f64, total: f64): f64 {
  return (
    cell(both, first, second, total) +
    cell(first - both, first, total - second, total) +
    cell(second - both, total - first, second, total) +
    cell(total - first - second + both, total - first, total - second, total)
  );
}

/**
 * The spanning tree of most mutual information between labels (Chow and Liu, 1968), by Prim's method. Reads a counted list
 * of labels for each of the `weights`, and makes `ends` the edges, each from a label already reached to a new one.
 */
export function chowLiu(packet: Packet, weights: Doubles, labels: i32, ends: Ints): void {
  const counts = new Doubles();
  counts.zeros(labels * labels);
  let total: f64 = 0;
  for (let example = 0; example < weights.length; example++) {
    const count = packet.int();
    const set = packet.take(count);
    total += weights[example];
    for (let a = set; a < set + Row.bytes(count); a += 4)
      for (let b = set; b < set + Row.bytes(count); b += 4)
        counts[load<i32>(a) * labels + load<i32>(b)] += weights[example];
  }
  // For each label: its best link into the tree so far, and what that is worth; +∞ once it is in the tree.
  const parents = new Ints();
  const worths = new Doubles();
  parents.zeros(labels);
  for (let label = 0; label < labels; label++) worths.push(-Infinity);
  ends.length = 0;
  for (let newest = 0; ends.length < 2 * (labels - 1); ) {
    let next = -1;
    worths[newest] = Infinity;
    for (let label = 0; label < labels; label++) {
      if (worths[label] == Infinity) continue;
      const both = counts[newest * labels + label];
      const worth = information(both, counts[newest * (labels + 1)], counts[label * (labels + 1)], total);
      if (worth > worths[label] && worth < Infinity) {
        worths[label] = worth;
        parents[label] = newest;
      }
      if (next < 0 || worths[label] > worths[next]) next = label;
    }
    ends.push(parents[next]);
    ends.push(next);
    newest = next;
  }
  counts.free();
}
