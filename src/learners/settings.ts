// Checks training options against each other, and fills in the defaults that depend on the learner.

import { optionError } from '../../bindings/errors';
import { checkExecutor } from '../model/executor';
import type { ModelFile } from '../model/file';
import { checkKernel } from '../model/kernel';
import { TrainedModel } from '../model/model';
import { checkOptions, resolveKind, suggest } from '../structures/option-specs';
import { type CheckedStructure, requireAbility } from '../structures/table';
import { describe, isRecord } from '../structures/values';
import { checkCheckpoint } from './checkpoint';
import { checkLatent } from './latent';
import {
  HINGE_SOLVERS,
  type Learner,
  LOG_SOLVERS,
  type Prior,
  type TrainOptions,
  trainingOptions,
} from './options';
import { checkShards } from './shards/obstacles';

const HOOKS = ['adapt', 'validation', 'executor', 'checkpoint', 'onProgress', 'signal'] as const;
const SMALLEST_PENALTY = 1e-9;

type Given = Omit<TrainOptions, (typeof HOOKS)[number]>;

/** Options that do not apply to the learner are absent. So is `solver`, if the size of the data decides it. */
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
  crf: ['prior', 'costs', 'hiddenTemperature'],
  maxendnet: ['l1', 'l2'],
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

function checkNames(options: Readonly<Record<string, unknown>>): void {
  const known = [...Object.keys(trainingOptions), ...HOOKS];
  for (const name of Object.keys(options)) {
    if (known.includes(name) || options[name] === undefined) continue;
    refuseUnless(
      name !== 'c1' && name !== 'c2',
      `'${name}' is CRFsuite's option; the same model is learner: 'crf' with C: 1, l1: c1 and l2: 2 × c2`,
    );
    refuseUnless(
      !['templates', 'labels', 'scheme', 'bias'].includes(name),
      `'${name}' is an option of the structure, as in ${name === 'bias' ? 'chain' : 'tagger'}({ ${name} }), not of training`,
    );
    throw optionError(`unknown option '${name}'; ${suggest(name, known)}`);
  }
}

export function checkHooks({
  adapt,
  validation,
  onProgress,
  signal,
}: Readonly<Record<string, unknown>>): Hooks {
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
  const isUnregularised = penalties.l1 === 0 && penalties.l2 === 0;
  // Guesses that are means change everywhere in each round, and only marginals can follow them.
  const solver = given.hiddenTemperature ? 'frank-wolfe' : 'smo';
  const byLearner: Record<Learner, object> = {
    m3n: { solver, C: 0.1, ...penalties },
    crf: {
      ...(given.shards && { solver: 'frank-wolfe' }),
      ...(isUnregularised && { solver: 'lbfgs' }),
      C: 1,
      ...penalties,
    },
    maxendnet: { solver, C: 0.1 },
    perceptron: { maxPasses: 20 },
  };
  return {
    learner,
    maxPasses: given.solver === 'subgradient' ? 100 : 1000,
    ...byLearner[learner],
    ...given,
    ...(learner === 'maxendnet' && { prior: resolveKind('prior', prior, PRIOR_PARAMETERS) }),
    ...(given.kernel && { kernel: checkKernel(given.kernel) }),
    ...(given.costs && { costs: copyCosts(given.costs) }),
  } as Settings;
}

function checkCombination(
  { learner, solver, l1, l2, prior, kernel, pairs, keepBest }: Settings,
  hooks: Hooks,
): void {
  const solvers: readonly string[] = learner === 'crf' ? LOG_SOLVERS : HINGE_SOLVERS;
  const isGaussian = !l1 && l2 !== 0 && prior?.kind !== 'laplace';
  const needsGaussian = "needs a Gaussian prior: l1: 0 with l2 above 0, or prior: { kind: 'gaussian' }";
  refuseUnless(
    solver === undefined || solvers.includes(solver),
    `the learner ${learner} has no solver ${solver}; use one of ${solvers.join(', ')}`,
  );
  for (const [name, value] of Object.entries({ l1, l2 })) {
    refuseUnless(
      !value || value >= SMALLEST_PENALTY,
      `${name} must be 0 or at least ${SMALLEST_PENALTY}, not ${value}`,
    );
  }
  if (l1 === 0 && l2 === 0) {
    refuseUnless(
      solver === 'lbfgs',
      'with l1 and l2 both 0 there is no dual; only the learner crf with the solver lbfgs can do without a penalty',
    );
  }
  refuseUnless(
    solver !== 'subgradient' || (l2 !== 0 && prior?.kind !== 'laplace'),
    'the solver subgradient needs l2 above 0 or a Gaussian prior; use smo, frank-wolfe, cutting-plane or eg',
  );
  if (kernel !== undefined) {
    refuseUnless(isGaussian, `a kernel ${needsGaussian}`);
    refuseUnless(
      solver === undefined || ['smo', 'frank-wolfe', 'eg'].includes(solver),
      `the solver ${solver} cannot use a kernel; ${learner === 'crf' ? '' : 'smo, '}frank-wolfe and eg can`,
    );
    refuseUnless(pairs === 'all', "a kernel has no pairs of attribute and label; leave out pairs: 'seen'");
  }
  if (hooks.adapt !== undefined) {
    refuseUnless(isGaussian, `adapt ${needsGaussian}`);
    refuseUnless(
      kernel === undefined && hooks.adapt.header.training.kernel === undefined,
      'adapt needs linear models, old and new; train anew to use a kernel',
    );
  }
  refuseUnless(!keepBest || hooks.validation !== undefined, 'keepBest needs validation examples to judge by');
}

function checkAbilities(structure: CheckedStructure, settings: Settings, { adapt }: Hooks): void {
  const { learner, solver, kernel, costs, pairs, minCount } = settings;
  if (learner === 'crf') requireAbility(structure, 'marginals', 'the learner crf');
  if (solver === 'eg') requireAbility(structure, 'marginals', 'the solver eg');
  if (solver === 'min-max') requireAbility(structure, 'min-max', 'the solver min-max');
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
  const hooks = checkHooks(options);
  const data = Object.fromEntries(Object.keys(trainingOptions).map((name) => [name, options[name]]));
  let given: Given = checkOptions(data, trainingOptions);
  const inherited = hooks.adapt?.header.training.learner as Learner;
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
  const learner = given.learner ?? (Object.hasOwn(NOT_FOR, inherited) ? inherited : 'm3n');
  for (const name of NOT_FOR[learner]) {
    const takers = Object.entries(NOT_FOR).flatMap(([other, refused]) =>
      refused.includes(name) ? [] : [other],
    );
    refuseUnless(
      given[name] === undefined || given[name] === false,
      `the learner ${learner} has no option ${name}; that is for ${takers.join(', ')}`,
    );
  }
  const settings = withDefaults(given, learner, hooks.adapt !== undefined);
  checkCombination(settings, hooks);
  checkAbilities(structure, settings, hooks);
  checkLatent(structure, settings, hooks.adapt);
  const executor = options.executor === undefined ? undefined : checkExecutor(options.executor, structure);
  checkShards(settings, executor !== undefined);
  const checkpoint =
    options.checkpoint === undefined ? undefined : checkCheckpoint(options.checkpoint, structure, settings);
  return { settings, hooks: { ...hooks, executor, checkpoint } };
}
