// A worker's side of a sharded run.

import { Core } from '../../../bindings/core';
import type { Context, Shared } from '../../model/executor';
import { Pacer } from '../../model/pacer';
import { unpack } from '../../model/packing';
import type { Codec } from '../../structures/definition';
import { definitions, obstacleTo } from '../../structures/table';
import { sendCosts } from '../cost-layers';
import { type Certificate, LocalEngine, loadBlocks, saveBlocks } from '../engine';
import { addExamples } from '../examples';
import { setUpPrior, startSolver } from '../set-up';
import { inferenceOf } from '../solvers';
import type { Outcome, Round, Shard } from './messages';

const CACHE_KEY = 'replicas';
/** A worker keeps replicas until their weights take this much, and opens any further shard anew in each round. */
const MOST_KEPT_BYTES = 1 << 29;

/** A shard in an instance of the core. Each round overwrites all that an earlier one may have left. */
interface Replica {
  readonly core: Core;
  readonly codec: Codec;
  readonly weightBytes: number;
  /** The last piece of η that it has received. */
  eta?: Shared<Uint8Array>;
}

async function open(key: Shared<Shard>, context: Context, pacer: Pacer): Promise<Replica> {
  const { blueprint, index, inputs, outputs, weights } = await context.fetch(key);
  const { structure, schema, declared, settings, shardCount, inferencePeriod, names, slots } =
    await context.fetch(blueprint);
  const core = new Core();
  const codec = definitions[structure.kind].createCodec(core, { ...structure.options, declared }, schema);
  core.packet.bytes(names);
  core.send().transferNames(true);
  for (const [table, scales] of schema.scales?.entries() ?? [])
    codec.features?.[table].useScales(scales, settings.scale === 'auto');
  // A codec that cannot go on learning from a schema takes examples as it does for `score`.
  const goesOn = obstacleTo(structure, 'adapt') === undefined;
  if (!goesOn) codec.open();
  const truths = [...unpack(outputs)];
  const examples = Array.from(unpack(inputs), (input, at) => ({
    input,
    output: truths[at],
    weight: weights[at],
  }));
  const added = await addExamples(core, codec, examples, settings, pacer);
  if (goesOn) codec.close();
  sendCosts(core, codec.sendTargets(), added, settings);
  codec.plan?.({ ...settings }, { ...settings }, inferenceOf(settings));
  core.call.closeExamples(settings.pairs === 'seen');
  setUpPrior(core, settings, undefined);
  core.packet.bytes(slots);
  const weightBytes = 4 * core.send().adoptSlots();
  core.call.becomeShard(shardCount, inferencePeriod);
  startSolver(core, { ...settings, seed: settings.seed + index });
  return { core, codec, weightBytes };
}

async function replicaFor({ shard, state }: Round, context: Context, pacer: Pacer): Promise<Replica> {
  const kept = (context.cache.get(CACHE_KEY) ?? new Map()) as Map<string, Replica>;
  context.cache.set(CACHE_KEY, kept);
  // The first round has no state to overwrite a used replica's with.
  const replica = (state !== undefined && kept.get(shard)) || (await open(shard, context, pacer));
  if (kept.has(shard) || kept.size * replica.weightBytes < MOST_KEPT_BYTES) kept.set(shard, replica);
  return replica;
}

async function catchUp(replica: Replica, { eta }: Round, context: Context): Promise<void> {
  const { core } = replica;
  for (const key of eta.slice(eta.indexOf(replica.eta as Shared<Uint8Array>) + 1)) {
    core.packet.bytes(await context.fetch(key));
    core.send().receiveEta(key === eta[0]);
    replica.eta = key;
  }
  core.call.useCommonEta();
}

/** The task: a pure function of the shard, its state and η. */
export async function runRound(round: Round, context: Context): Promise<Outcome> {
  const pacer = new Pacer(context.signal);
  const replica = await replicaFor(round, context, pacer);
  const { core, codec } = replica;
  await catchUp(replica, round, context);
  if (round.state !== undefined) loadBlocks(core, await context.fetch(round.state), false);
  const engine = new LocalEngine(core, codec, pacer);
  let certificate: Certificate | undefined;
  let change: Uint8Array | undefined;
  for (const stage of round.stages) {
    core.call.setGap(round.gap);
    await engine.stage(stage);
    if (stage === 'certify') certificate = engine.certificate();
    else {
      core.call.reportChange(stage === 'rebuild');
      change = core.bytes();
    }
  }
  if (round.stages[0] === 'rebuild') return { change };
  return { certificate, change, state: context.share<readonly Uint8Array[]>(saveBlocks(core, false)) };
}
