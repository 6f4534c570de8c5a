// What a model with hidden states must work out label by label: an output scores what its best sub-states do.

import type { BaseCore } from '../../bindings/base-core';
import { LimitError } from '../../bindings/errors';
import { checkOutputCount, requireOutput } from '../inference/shared/answers';
import { type Choices, encodeChoices } from '../inference/shared/choices';
import type { Codec, Schema } from '../structures/contract';
import type { Scored } from '../structures/types';

/** Each further output costs a decoding for each node. */
const MAX_NODE_VISITS = 20_000_000;

interface Candidate {
  readonly score: number;
  readonly states: Int32Array;
  /** The part of the outputs that it is the best of: they agree with it before `node`, and there avoid `banned`. */
  readonly node: number;
  readonly banned: readonly number[];
}

/** How many of these candidates, which are in rising order, score less. */
function placeOf(score: number, candidates: readonly Candidate[]): number {
  let [low, high] = [0, candidates.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (candidates[middle].score < score) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The best outputs that differ in their labels, by Lawler's partitioning. The session holds the input. */
export function listBestLabellings(
  session: { core: BaseCore; codec: Codec; rescore(nodeCount: number, constraints: unknown): void },
  { labels, hiddenStates: perLabel = 1 }: Schema,
  nodeCount: number,
  n: unknown,
  constraints: unknown,
): Scored<unknown>[] {
  const { core, codec } = session;
  const labelCount = labels.length;
  const wanted = checkOutputCount(n, nodeCount, () => nodeCount * Math.log(labelCount));
  const listed = Math.min(wanted, labelCount ** nodeCount);
  if ((listed - 1) * nodeCount ** 2 > MAX_NODE_VISITS) {
    throw new LimitError(
      `with hidden states, nBest needs (n − 1) × length² to be at most 20 million, and the length is ${nodeCount}; ask for fewer`,
    );
  }
  // A structure that cannot rank so many of its own outputs refuses here.
  requireOutput(core.call.nBest(listed));
  const bestUnder = (limits: Choices): Pick<Candidate, 'score' | 'states'> => {
    session.rescore(nodeCount, constraints);
    core.packet.ints(encodeChoices(limits, [], perLabel));
    core.send().constrain();
    // Unlike `decode`, it is exact on any graph that it takes.
    return { score: core.call.nBest(1), states: core.ints().slice() };
  };
  // In rising order of score.
  const open: Candidate[] = [{ ...bestUnder([]), node: 0, banned: [] }];
  const found: Scored<unknown>[] = [];
  while (found.length < wanted && open.length > 0) {
    const best = open.pop() as Candidate;
    found.push({ output: codec.decode(best.states, constraints), score: best.score });
    const ids = Array.from(best.states, (state) => Math.floor(state / perLabel));
    for (let node = best.node; found.length < wanted && node < nodeCount; node++) {
      const banned = [...(node === best.node ? best.banned : []), ids[node]];
      const isBanned = new Set(banned);
      const left = Array.from({ length: labelCount }, (_, id) => id).filter((id) => !isBanned.has(id));
      const next = bestUnder([...ids.slice(0, node).map((id, at) => [at, [id]] as const), [node, left]]);
      if (next.score > -Infinity) open.splice(placeOf(next.score, open), 0, { ...next, node, banned });
    }
    open.splice(0, open.length - (wanted - found.length));
  }
  return found;
}
