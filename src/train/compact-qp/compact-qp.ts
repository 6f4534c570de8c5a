// The hinge's maximum over {0 ≤ z ≤ 1, A·z = b} is, by LP duality, a minimum. So training is
//
//     min  R(w) + Σ_i cost_i · (b_iᵀy_i + Σ u_i − (F_iᵀw + ℓ_i)ᵀz*_i)    subject to   A_iᵀy_i + u_i ≥ F_iᵀw + ℓ_i,
//
// with u ≥ 0, and y ≥ 0 for the rows that are ≤. The sparsemax loss adds a free s_k to the score of each label, at the
// price cost_i · s_k²/(2τ).

import { Core } from '../../../bindings/core';
import { optionError, withoutTrap } from '../../../bindings/errors';
import { tablesOf, type WeightTable } from '../../analysis/weights/rows';
import { Pacer } from '../../base/pacer';
import { checkStructure, requireAbility } from '../../structures/structure';
import type { AnyTask, Structure, Task } from '../../structures/types';
import { isLatent } from '../options/learners';
import type { Hooks, Settings, TrainOptions } from '../options/options';
import { resolveOptions } from '../options/settings';
import { POLYTOPE_SOLVER } from '../options/solvers';
import type { Examples } from '../problem/examples';
import { poseProblem } from '../problem/problem';
import { SPARSEMAX_SMOOTHING, setUpTraining } from '../problem/set-up';
import { addTerm, LpText, type Sum } from './lp-text';

type Place = readonly [table: number, row: number, state: number];

interface Row {
  readonly bound: number;
  readonly isInequality: boolean;
  readonly terms: readonly (readonly [variable: number, coefficient: number])[];
}

/** Variables that the rows alone hold at 1 or less. A multiplier for that bound would only stall active-set solvers. */
function boundedBy(rows: readonly Row[]): Set<number> {
  const bounded = new Set<number>();
  for (let known = -1; known < bounded.size; ) {
    known = bounded.size;
    for (const { bound, isInequality, terms } of rows) {
      for (const sign of isInequality ? [1] : [1, -1]) {
        let room = sign * bound;
        for (const [variable, coefficient] of terms)
          if (sign * coefficient < 0) room += bounded.has(variable) ? Math.abs(coefficient) : Infinity;
        for (const [variable, coefficient] of terms)
          if (sign * coefficient > 0 && sign * coefficient >= room) bounded.add(variable);
      }
    }
  }
  return bounded;
}

function obstacleToQp(settings: Settings, { adapt }: Hooks): string | undefined {
  const { learner, prior, kernel } = settings;
  if (learner === 'crf' || learner === 'perceptron') return `the learner ${learner}; use m3n`;
  if (prior?.kind === 'laplace') return "the laplace prior; use prior: { kind: 'gaussian' }, or m3n with l1";
  if (kernel !== undefined) return 'a kernel';
  if (adapt !== undefined) return 'adapt';
  return isLatent(settings) ? 'unknown labels or hidden states, whose problem is not convex' : undefined;
}

class Program {
  readonly text = new LpText();
  readonly #weights = new Map<string, Place>();

  constructor(
    private readonly core: Core,
    private readonly settings: Settings,
  ) {}

  /** Reads what `describeExample` in assembly/train/exports/compact-qp.ts lists. */
  addExample(example: number): void {
    this.core.call.describeExample(example);
    const figures = this.core.doubles();
    if (figures.length === 0) return;
    const { text } = this;
    let at = 0;
    const next = (): number => figures[at++];
    const cost = (this.settings.C as number) * next();
    const columns: Sum[] = [];
    const rows = Array.from(
      { length: next() },
      (): Row => ({
        bound: next(),
        isInequality: next() === 1,
        terms: Array.from({ length: next() }, () => [next(), next()]),
      }),
    );
    for (const [index, { bound, isInequality, terms }] of rows.entries()) {
      const name = `y${example}_${index}`;
      addTerm(text.objective, name, cost * bound);
      if (!isInequality) text.bounds.push(`${name} free`);
      for (const [variable, coefficient] of terms) {
        columns[variable] ??= new Map();
        addTerm(columns[variable], name, coefficient);
      }
    }
    const bounded = boundedBy(rows);
    const isSmoothed = this.settings.learner === 'sparsemax';
    const trueState = next();
    if (isSmoothed) addTerm(text.objective, `s${example}_${trueState}`, -cost);
    const trueLoss = this.#subtractScore(next, text.objective, cost);
    if (trueLoss !== 0) addTerm(text.objective, 'one', -cost * trueLoss);
    for (let variable = 0; at < figures.length; variable++) {
      const sum = columns[variable] ?? new Map();
      if (!bounded.has(variable)) {
        addTerm(sum, `u${example}_${variable}`, 1);
        addTerm(text.objective, `u${example}_${variable}`, cost);
      }
      if (isSmoothed) {
        const name = `s${example}_${variable}`;
        addTerm(sum, name, -1);
        text.squares.set(name, cost / SPARSEMAX_SMOOTHING);
        text.bounds.push(`${name} free`);
      }
      text.requireAtLeast(sum, this.#subtractScore(next, sum, 1));
    }
  }

  /** Adds the penalty, and says in a comment what each weight is for. */
  finish(tables: readonly WeightTable[]): string {
    const { text } = this;
    const { l1 = 0, l2 = 1, prior } = this.settings;
    const precision = prior?.kind === 'gaussian' ? 1 / prior.variance : l2;
    for (const [name, [table, row, state]] of this.#weights) {
      const { labels, previous } = tables[table].shape;
      const place = {
        ...tables[table].source(row),
        previous: previous?.[Math.floor(state / labels.length)],
        label: labels[state % labels.length],
      };
      text.comments.push(`${name} ${JSON.stringify(place)}`);
      if (!this.core.call.isNonNegative(table)) text.bounds.push(`${name} free`);
      if (precision > 0) text.squares.set(name, precision);
      if (l1 === 0) continue;
      const size = `size_${name}`;
      addTerm(text.objective, size, l1);
      for (const sign of [1, -1]) text.requireAtLeast(new Map([[size, 1]]).set(name, sign), 0);
    }
    if (text.objective.has('one')) text.bounds.push('one = 1');
    return text.toString();
  }

  /** Takes `scale` times the next score from a sum, and returns its loss. */
  #subtractScore(next: () => number, sum: Sum, scale: number): number {
    const loss = next();
    for (let left = next(); left > 0; left--) {
      const place: Place = [next(), next(), next()];
      const name = `w${place.join('_')}`;
      this.#weights.set(name, place);
      addTerm(sum, name, -scale * next());
    }
    return loss;
  }
}

async function write(given: unknown, examples: Examples<Task>, options: unknown): Promise<string> {
  const structure = checkStructure(given);
  requireAbility(structure, 'polytope', 'the compact QP');
  const { settings: wanted, hooks } = resolveOptions(structure, options);
  const obstacle = obstacleToQp(wanted, hooks);
  if (obstacle) throw optionError(`the compact QP cannot state ${obstacle}`);
  hooks.signal?.throwIfAborted();
  const pacer = new Pacer(hooks.signal);
  const core = new Core();
  // Setting this solver up lays out the polytopes.
  const asked = { ...wanted, solver: POLYTOPE_SOLVER, shards: undefined };
  const problem = await poseProblem(core, { structure, examples, settings: asked, given: asked }, pacer);
  const { schema, settings, exampleCount } = problem;
  setUpTraining(core, settings, undefined);
  core.call.checkProgramSize();
  const program = new Program(core, settings);
  for (let example = 0; example < exampleCount; example++) {
    program.addExample(example);
    if (pacer.isDue()) await pacer.pause();
  }
  return program.finish(tablesOf(core, { structure, schema, training: {}, report: null }, 'compactQp'));
}

/**
 * The problem that `train` solves with these arguments, as one quadratic program in the CPLEX LP format. A comment
 * names each weight. Options that only steer a solver have no effect.
 */
export async function compactQp<T extends AnyTask>(
  structure: Structure<T>,
  examples: Examples<NoInfer<T>>,
  options: TrainOptions = {},
): Promise<string> {
  try {
    return await write(structure, examples, options);
  } catch (error) {
    throw withoutTrap(error);
  }
}
