// Checks training options against each other, and fills in the defaults that depend on the learner.

import { optionError } from '../../../bindings/errors';
import { TrainedModel } from '../../analysis/model';
import { checkExecutor } from '../../base/executor';
import { checkOptions, resolveKind, suggest } from '../../base/option-specs';
import { describe, isRecord } from '../../base/values';
import type { ModelFile } from '../../model/file/container';
import { checkKernel } from '../../model/kernel';
import type { Options } from '../../structures/contract';
import { type CheckedStructure, requireAbility } from '../../structures/structure';
import { checkCheckpoint } from '../checkpoint/checkpointer';
import { checkShards } from '../loop/shards';
import { checkLatent } from '../problem/latent';
import { type Learner, type Prior, type TrainOptions, trainingOptions } from './options';
import { checkSolverOf, chooseSolver, SOLVERS, specOf } from './solvers';

const HOOKS = ['adapt', 'validation', 'executor', 'checkpoint', 'onProgress', 'signal'] as const;
export const OPTION_NAMES = [...Object.keys(trainingOptions), ...HOOKS];
const SMALLEST_PENALTY = 1e-9;

type Given = Omit<TrainOptions, (typeof HOOKS)[number]>;

/** Options that do not apply to the learner are absent. Until the data is read, `C` may be too, and `solver` is provisional. */
export interface Settings extends Given {
  readonly learner: Learner;
  readonly prior?: Required<Prior>;
  readonly minCount: number;
  readonly tolerance: number;
  readonly maxPasses: number;
  readonly seed: number;
}

export interface Hooks
  extends Pick<TrainOptions, 'validation' | 'executor' | 'checkpoint' | 'onProgress' | 'signal'> {
  readonly adapt?: ModelFile;
}

/** The options that each learner refuses. */
const NOT_FOR: Readonly<Record<Learner, readonly (keyof Given)[]>> = {
  m3n: ['prior'],
  crf: ['prior', 'hiddenTemperature'],
  maxendnet: ['l1', 'l2'],
  sparsemax: ['prior', 'l1', 'kernel', 'partial', 'hiddenStates', 'hiddenTemperature', 'shards'],
  perceptron: [
    'solver',
    'C',
    'l1',
    'l2',
    'prior',
    'kernel',
    'costs',
    'partial',
    'hiddenStates',
    'hiddenTemperature',
  ],
};

const PRIOR_PARAMETERS = { gaussian: { variance: 1 }, laplace: { lambda: 2, method: 'exact' } };

function refuseUnless(holds: boolean, reason: string): void {
  if (!holds) throw optionError(reason);
}

/** `sparsemax` is a default, so for it a value that changes nothing counts as none. */
function isUsed(given: Given, name: keyof Given, learner: Learner): boolean {
  const neutral = learner === 'sparsemax' && name !== 'shards' && (name === 'hiddenStates' ? 1 : 0);
  return ![undefined, false, neutral].includes(given[name] as undefined);
}

/** The hinge ties where no label has a majority, so `multiclass()` smooths it if the other options allow. */
function defaultLearner({ kind }: CheckedStructure, given: Given, { adapt }: Hooks): Learner {
  const inherited = adapt?.header.training.learner as Learner;
  if (Object.hasOwn(NOT_FOR, inherited) && inherited !== 'sparsemax') return inherited;
  const maySmooth =
    kind === 'multiclass' &&
    given.l2 !== 0 &&
    !NOT_FOR.sparsemax.some((name) => isUsed(given, name, 'sparsemax')) &&
    (given.solver === undefined || SOLVERS[given.solver].losses.includes('sparsemax'));
  return maySmooth ? 'sparsemax' : 'm3n';
}

function checkNames(options: Readonly<Record<string, unknown>>): void {
  for (const name of Object.keys(options)) {
    if (OPTION_NAMES.includes(name) || options[name] === undefined) continue;
    refuseUnless(
      name !== 'c1' && name !== 'c2',
      `'${name}' is CRFsuite's option; the same model is learner: 'crf' with C: 1, l1: c1 and l2: 2 × c2`,
    );
    refuseUnless(
      !['templates', 'labels', 'scheme', 'bias'].includes(name),
      `'${name}' is an option of the structure, as in ${name === 'bias' ? 'chain' : 'tagger'}({ ${name} }), not of training`,
    );
    throw optionError(`unknown option '${name}'; ${suggest(name, OPTION_NAMES)}`);
  }
}

export function checkHooks(structure: CheckedStructure, options: Options): Hooks {
  const { adapt, validation, keepBest, executor, onProgress, signal } = options;
  refuseUnless(
    keepBest !== true || validation !== undefined,
    'keepBest needs validation examples to judge by',
  );
  refuseUnless(
    onProgress === undefined || typeof onProgress === 'function',
    `onProgress must be a function, not ${describe(onProgress)}`,
  );
  refuseUnless(
    signal === undefined || typeof (signal as AbortSignal | null)?.throwIfAborted === 'function',
    `signal must be an AbortSignal, not ${describe(signal)}`,
  );
  return {
    adapt: adapt === undefined ? undefined : TrainedModel.fileOf(adapt),
    executor: executor === undefined ? undefined : checkExecutor(executor, structure),
    validation,
    onProgress,
    signal,
  } as Hooks;
}

/** The model freezes its options, so it needs its own. The values are checked once the labels are known. */
function copyCosts(costs: object): object {
  return Object.fromEntries(
    Object.entries(costs).map(([truth, row]) => [truth, isRecord(row) ? { ...row } : row]),
  );
}

function withDefaults(given: Given, learner: Learner, isAdapting: boolean): Settings {
  const hasSimplePrior = isAdapting || given.kernel !== undefined;
  const prior = given.prior ?? { kind: hasSimplePrior ? 'gaussian' : 'laplace' };
  const penalties = { l1: given.l1 ?? 0, l2: given.l2 ?? 1 };
  const byLearner: Record<Learner, object> = {
    m3n: penalties,
    crf: penalties,
    sparsemax: penalties,
    maxendnet: {},
    perceptron: { maxPasses: 20 },
  };
  return {
    learner,
    maxPasses: specOf(given.solver).fixedPasses ?? 1000,
    ...byLearner[learner],
    ...given,
    ...(learner === 'maxendnet' && { prior: resolveKind('prior', prior, PRIOR_PARAMETERS) }),
    ...(given.kernel && { kernel: checkKernel(given.kernel) }),
    ...(given.costs && { costs: copyCosts(given.costs) }),
  } as Settings;
}

function checkCombination({ l1, l2, prior, kernel, pairs, costs, costMargin }: Settings, hooks: Hooks): void {
  const isGaussian = !l1 && l2 !== 0 && prior?.kind !== 'laplace';
  const needsGaussian = "needs a Gaussian prior: l1: 0 with l2 above 0, or prior: { kind: 'gaussian' }";
  for (const [name, value] of Object.entries({ l1, l2 })) {
    refuseUnless(
      !value || value >= SMALLEST_PENALTY,
      `${name} must be 0 or at least ${SMALLEST_PENALTY}, not ${value}`,
    );
  }
  if (kernel !== undefined) {
    refuseUnless(isGaussian, `a kernel ${needsGaussian}`);
    refuseUnless(pairs === 'all', "a kernel has no pairs of attribute and label; leave out pairs: 'seen'");
  }
  if (hooks.adapt !== undefined) {
    refuseUnless(isGaussian, `adapt ${needsGaussian}`);
    refuseUnless(
      kernel === undefined && hooks.adapt.header.training.kernel === undefined,
      'adapt needs linear models, old and new; train anew to use a kernel',
    );
  }
  refuseUnless(costMargin === undefined || costs !== undefined, 'costMargin needs costs');
}

function checkAbilities(structure: CheckedStructure, settings: Settings, { adapt }: Hooks): void {
  const { learner, solver, kernel, costs, pairs, minCount } = settings;
  if (learner === 'crf') requireAbility(structure, 'marginals', 'the learner crf');
  refuseUnless(
    learner !== 'sparsemax' || structure.kind === 'multiclass',
    `${structure.kind}() cannot do the learner sparsemax; that is for multiclass`,
  );
  const { asks } = specOf(solver);
  if (asks === 'marginals' || asks === 'polytope') requireAbility(structure, asks, `the solver ${solver}`);
  if (kernel !== undefined) requireAbility(structure, 'kernel');
  if (adapt !== undefined) requireAbility(structure, 'adapt');
  if (costs !== undefined) requireAbility(structure, 'costs');
  if (pairs === 'seen') requireAbility(structure, 'pairs', "pairs: 'seen'");
  if (minCount > 1) requireAbility(structure, 'minCount');
}

export function resolveOptions(
  structure: CheckedStructure,
  options: unknown,
): { settings: Settings; hooks: Hooks } {
  if (!isRecord(options)) throw optionError(`options must be an object, not ${describe(options)}`);
  checkNames(options);
  const hooks = checkHooks(structure, options);
  const data = Object.fromEntries(Object.keys(trainingOptions).map((name) => [name, options[name]]));
  let given: Given = checkOptions(data, trainingOptions);
  const hiddenStates = hooks.adapt?.header.schema.hiddenStates;
  if (hiddenStates !== undefined) given = { hiddenStates, ...given };
  const scale = hooks.adapt
    ? hooks.adapt.header.training.scale === 'auto' && 'auto'
    : (given.scale ?? 'auto');
  refuseUnless(
    (given.scale ?? scale) === scale,
    'adapt goes on with the scale of the old model; leave scale out',
  );
  given = { ...given, scale };
  const learner = given.learner ?? defaultLearner(structure, given, hooks);
  for (const name of NOT_FOR[learner]) {
    const takers = Object.entries(NOT_FOR).flatMap(([other, refused]) =>
      refused.includes(name) ? [] : [other],
    );
    refuseUnless(
      !isUsed(given, name, learner),
      `the learner ${learner} has no option ${name}; that is for ${takers.join(', ')}`,
    );
  }
  const settings = withDefaults(given, learner, hooks.adapt !== undefined);
  checkSolverOf(settings, given);
  checkCombination(settings, hooks);
  checkAbilities(structure, settings, hooks);
  checkLatent(structure, settings, hooks.adapt);
  checkShards(settings, hooks.executor !== undefined);
  const checkpoint =
    options.checkpoint === undefined ? undefined : checkCheckpoint(options.checkpoint, structure, settings);
  const solver = chooseSolver(settings, { solver: given.solver, checkpoint });
  return { settings: { ...settings, solver }, hooks: { ...hooks, checkpoint } };
}
