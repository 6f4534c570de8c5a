// Training on outputs that are known only in part: the steps between the rounds of an ordinary solver.

import { now } from '../host';
import { Doubles, Ints } from '../numeric/vector';
import { Guesser } from '../train/latent/guesser';
import { LabelShares } from '../train/latent/label-shares';
import { Knowledge, PartlyKnown } from '../train/latent/partly-known';
import { SubStates } from '../train/latent/sub-states';
import { answer, examples, figures, packet, structure, useStructure } from './state';
import { linear, training } from './training';

/** Each is a sweep over examples. */
export enum GuessStep {
  Start,
  Cluster,
  CountKnown,
  CountGuesses,
  Guess,
}

let known!: PartlyKnown;
let guesser!: Guesser;
let shares!: LabelShares;
let subStates!: SubStates;
let step: GuessStep = GuessStep.Start;
let temperature: f32 = 0;
let position = 0;
let impossible = -1;
const queue = new Ints();
const fullWeights = new Doubles();

/** Reads what is known of each output. It comes after `setTargets`, whose outputs are placeholders. */
export function setKnowledge(): void {
  known = new PartlyKnown(examples, structure, packet);
  fullWeights.copyOf(examples.exampleWeights.data, examples.exampleCount);
  useStructure(known);
}

/** Comes after `startTraining`. `perLabel` counts a label's sub-states, and is 0 if nodes have no labels. */
export function startGuessing(perLabel: i32): void {
  if (perLabel > 0) shares = new LabelShares(examples, perLabel);
  if (perLabel > 1) subStates = new SubStates(examples, perLabel);
  guesser = new Guesser(training.solver, known, perLabel > 0 ? shares : null);
}

/** `atTemperature` is for the step `Guess`. */
export function beginGuessing(chosen: GuessStep, atTemperature: f32): void {
  const problem = training.solver.problem;
  step = chosen;
  temperature = atTemperature;
  position = queue.length = 0;
  for (let i = 0; i < problem.examples.length; i++) {
    const example = problem.examples[i];
    const isUnlabelled = known.knowledge[example] == Knowledge.None;
    if (step == GuessStep.CountKnown || step == GuessStep.CountGuesses) {
      if (isUnlabelled == (step == GuessStep.CountGuesses)) queue.push(example);
    } else if (step == GuessStep.Start || problem.cost(example) > 0) queue.push(example);
  }
  if (step == GuessStep.CountKnown) shares.restart();
  if (step == GuessStep.Cluster) {
    problem.random.shuffle(queue);
    subStates.age();
  }
  guesser.offset = guesser.changes = 0;
}

/** Works until the step is done, which gives true, or until the clock passes `deadline`. */
export function resumeGuessing(deadline: f64): bool {
  while (position < queue.length) {
    const example = queue[position++];
    if (step == GuessStep.Guess) guesser.guess(example, temperature);
    else if (step == GuessStep.Cluster) guesser.cluster(example, subStates);
    else if (step != GuessStep.Start) guesser.countLabels(example, shares);
    else if (!guesser.start(example) && impossible < 0) impossible = example;
    if (((position & 15) == 0 || examples.partCount(example) > 10_000) && now() > deadline) return false;
  }
  return true;
}

/** The result is: an example that no output agrees with, or −1; the guesses changed; the objective's term in them. */
export function guessingFigures(): void {
  figures.length = 0;
  figures.push(impossible);
  figures.push(guesser.changes);
  figures.push(guesser.offset);
  answer<f64>(figures);
}

/** After `CountGuesses`: moves the labels' multipliers, and says if any had to move. */
export function adjustShares(): bool {
  return shares.adjust();
}

/** Gives each unlabelled example this share of its weight. */
export function weighUnlabelled(share: f64): void {
  for (let example = 0; example < examples.exampleCount; example++) {
    if (known.knowledge[example] == Knowledge.None)
      examples.exampleWeights[example] = share * fullWeights[example];
  }
}

/** Sets the problem of the next round, after which η must be rebuilt. */
export function beginRound(holdsGuesses: bool, isConvex: bool, startsAnew: bool): void {
  known.holdsGuesses = holdsGuesses;
  training.solver.problem.isConvex = isConvex;
  if (startsAnew) training.solver.shrink(0);
  training.forgetProblem();
}

/** Draws the dual variables in if η has left the prior's domain, and says so, for η must then be rebuilt again. */
export function returnToDomain(): bool {
  const share = linear.shareInDomain();
  if (share < 1) training.solver.shrink(0.9 * share);
  return share < 1;
}
