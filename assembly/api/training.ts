// Sets up a training run, drives it and writes its weights. The set-up calls come in the order of this file.

import { Features } from '../features/features';
import { KernelFeatures } from '../features/kernel/kernel-features';
import { Kernel } from '../features/kernel/kernels';
import { LinearFeatures } from '../features/linear';
import { Parts } from '../features/store/parts';
import { listSizes } from '../features/store/sizes';
import { Table } from '../features/weights/table';
import { TableReader } from '../features/weights/table-reader';
import { TableWriter, WRITING_COPIES } from '../features/weights/table-writer';
import { Random } from '../numeric/random';
import { Floats } from '../numeric/vector';
import { LoneSite } from '../structures/structure';
import { beatsCommonest } from '../train/baseline';
import { MarginalLikelihood } from '../train/latent/marginal-likelihood';
import { PartlyKnown } from '../train/latent/partly-known';
import { diagonalGaussianPrior } from '../train/priors/diagonal-gaussian';
import { elasticNetPrior } from '../train/priors/elastic-net';
import { gaussianPrior } from '../train/priors/gaussian';
import { LaplacePrior } from '../train/priors/laplace';
import { Prior } from '../train/priors/prior';
import { Average } from '../train/solvers/average';
import { BatchedProblem } from '../train/solvers/batched-problem';
import { CuttingPlane } from '../train/solvers/cutting-plane';
import { ExponentiatedGradient } from '../train/solvers/exponentiated-gradient';
import { FrankWolfe } from '../train/solvers/frank-wolfe';
import { Lbfgs } from '../train/solvers/lbfgs';
import { partVectorBytes } from '../train/solvers/marginal-solver';
import { MinMax } from '../train/solvers/min-max/min-max';
import { OneSite } from '../train/solvers/one-site/one-site';
import { OuterLoop } from '../train/solvers/outer-loop/outer-loop';
import { ProximalL1 } from '../train/solvers/outer-loop/proximal-l1';
import { VariationalLaplace } from '../train/solvers/outer-loop/variational-laplace';
import { Perceptron } from '../train/solvers/perceptron';
import { Problem } from '../train/solvers/problem';
import { Smo } from '../train/solvers/smo/smo';
import { TailAverage } from '../train/solvers/smo/tail-average';
import { Solver } from '../train/solvers/solver';
import { Subgradient } from '../train/solvers/subgradient';
import { Batching, Training } from '../train/training';
import { custom } from './custom';
import { kernel } from './kernel';
import { answer, examples, figures, packet, structure } from './state';

export enum SolverKind {
  Smo,
  FrankWolfe,
  CuttingPlane,
  Subgradient,
  Eg,
  Lbfgs,
  Perceptron,
  MinMax,
}

export enum PriorKind {
  Gaussian,
  ElasticNet,
  ProximalL1,
  Laplace,
  VariationalLaplace,
}

/** An average doubles the memory of the weights, which a very large model cannot spare. */
const MOST_AVERAGED_WEIGHTS = 1 << 26;
const COSTLY_INFERENCE_PERIOD = 6;

export let linear!: LinearFeatures;
let kernelFeatures: KernelFeatures | null = null;
let outerLoop: OuterLoop | null = null;
export let training!: Training;
let supportTables: Table[] = [];
let l1: f64 = 0;
let l2: f64 = 1;
let tolerance: f64 = 0;
let smoothing: f32 = 0;
let batching = Batching.None;
let inferencePeriod = 2;
const writer = new TableWriter();

/** Examples of one site need no pieces, and under a Gaussian prior each has a closed form. */
function newSmo(problem: Problem): Solver {
  // That form steps past the seam to features, which a kernel needs.
  const isGaussian = linear.prior.isQuadratic && !outerLoop && problem.features == linear;
  if (isGaussian && structure.loneSite != LoneSite.None)
    return new OneSite(problem, linear, <f32>(1 / l2), structure.loneSite == LoneSite.OneState, smoothing);
  const isAveraged = isGaussian && linear.denseSlots() <= MOST_AVERAGED_WEIGHTS;
  return new Smo(problem, inferencePeriod, isAveraged ? new TailAverage(linear) : null);
}

/** In the order of `SolverKind`. */
const SOLVERS: ((problem: Problem) => Solver)[] = [
  newSmo,
  (problem: Problem): Solver => {
    linear.flatten(problem.isLog ? WRITING_COPIES : 2, partVectorBytes(examples));
    const isAveraged = !problem.isLog && problem.features == linear;
    return new FrankWolfe(problem, isAveraged ? new Average(linear, true) : null);
  },
  (problem: Problem): Solver => new CuttingPlane(problem, linear),
  (problem: Problem): Solver => new Subgradient(problem, linear),
  (problem: Problem): Solver => {
    linear.flatten(WRITING_COPIES, 2 * partVectorBytes(examples));
    return new ExponentiatedGradient(problem);
  },
  (problem: Problem): Solver => new Lbfgs(problem, linear, l1, l2, tolerance / 100),
  (problem: Problem): Solver => new Perceptron(problem, linear),
  (problem: Problem): Solver => new MinMax(problem, linear),
];

export function setTargets(): void {
  structure.readTargets(packet);
}

/** The examples that follow are further layers of those before, so `minCount` passes over them. */
export function beginRepeats(): void {
  examples.firstRepeatedSite = examples.siteCount;
}

/** Reads the level of each example. Targets that have costs need it. */
export function setCostLayers(widening: f32, leastCost: f32): void {
  structure.layers.read(packet, examples.exampleCount, widening, leastCost);
}

export function dropRare(minCount: i32): void {
  for (let i = 0; minCount > 1 && i < examples.tables.length; i++) examples.dropRare(i, minCount);
}

/** The result is that of `listSizes`. */
export function measureExamples(keepsSeenPairs: bool): void {
  listSizes(examples, keepsSeenPairs, figures);
  answer<f64>(figures);
}

/** Lays the examples out. */
export function closeExamples(keepsSeenPairs: bool): void {
  for (let i = 0; i < examples.tables.length; i++) examples.tables[i].keepsLists = keepsSeenPairs;
  examples.layOut();
}

function newLinear(prior: Prior): LinearFeatures {
  const chosen = custom;
  return chosen ? chosen.newFeatures(prior) : new LinearFeatures(examples, prior);
}

/** `sparsity` is l1, or Laplace's λ. `precision` is l2, one over a Gaussian's variance, or the proximal ε. */
export function setPrior(kind: PriorKind, sparsity: f64, precision: f64): void {
  l1 = sparsity;
  l2 = precision;
  if (kind == PriorKind.Gaussian) linear = newLinear(gaussianPrior(1 / precision));
  else if (kind == PriorKind.Laplace) linear = newLinear(new LaplacePrior(sparsity));
  else if (kind == PriorKind.VariationalLaplace) {
    const variances = examples.weights.newVector(<f32>(1 / sparsity));
    linear = newLinear(diagonalGaussianPrior(variances));
    outerLoop = new VariationalLaplace(linear, variances, sparsity);
  } else linear = newLinear(elasticNetPrior(sparsity, precision));
  if (kind == PriorKind.ProximalL1) outerLoop = new ProximalL1(linear, sparsity, precision);
}

/** Reads a section of a model whose table had this shape, as the mean of a Gaussian prior. */
export function loadMean(index: i32, height: i32, columns: i32, byteCount: i32): void {
  const table = examples.table(index);
  if (!linear.origin) linear.origin = examples.weights.newVector();
  const reader = new TableReader(table, height, columns, changetype<Floats>(linear.origin), <f32>l2, false);
  reader.read(packet.take((byteCount + 3) >> 2), byteCount);
  linear.reset();
}

/** Then `smo` does better to make more of the outputs that it has. */
export function expectCostlyInference(): void {
  inferencePeriod = COSTLY_INFERENCE_PERIOD;
}

/** Leaves the inference of certificates, and perhaps that of steps, to the calls of batches.ts. */
export function batchInference(includesSteps: bool): void {
  batching = includesSteps ? Batching.All : Batching.Certificates;
}

function newProblem(features: Features, isLog: bool, C: f64, random: Random): Problem {
  if (batching != Batching.None) return new BatchedProblem(examples, structure, features, isLog, C, random);
  return structure instanceof PartlyKnown
    ? new MarginalLikelihood(examples, structure, features, isLog, C, random)
    : new Problem(examples, structure, features, isLog, C, random);
}

/** With a `tau` above 0, the hinge is smoothed to the sparsemax loss. */
export function startTraining(solver: i32, isLog: bool, C: f64, seed: f64, relativeGap: f64, tau: f32): void {
  smoothing = tau;
  tolerance = relativeGap;
  let features: Features = linear;
  if (examples.tables[0].keepsLists) keepSeenPairs();
  const chosenKernel = kernel;
  if (chosenKernel) {
    kernelFeatures = new KernelFeatures(linear, chosenKernel, 1 / l2);
    features = changetype<Features>(kernelFeatures);
  }
  linear.expectRows();
  const problem = newProblem(features, isLog, C, new Random(<u64>seed));
  training = new Training(SOLVERS[solver](problem), outerLoop, batching);
  const loop = outerLoop;
  if (loop) loop.start();
}

/** Gives slots to the weights that true outputs use, and to no others. */
function keepSeenPairs(): void {
  const truth = new Parts();
  for (let example = 0; example < examples.exampleCount; example++) {
    structure.target(example, truth);
    for (let i = 0; examples.exampleWeights[example] > 0 && i < truth.count; i++)
      linear.reserve(Parts.at(truth.data, i));
  }
  for (let i = 0; i < examples.tables.length; i++) {
    examples.tables[i].isFixed = true;
    if (!linear.origin) examples.tables[i].sortLists();
  }
}

export function beginStage(stage: i32): void {
  training.begin(stage);
}

export function resumeStage(deadline: f64): bool {
  return training.resume(deadline);
}

/** The result is the last certificate's primal and dual, and 1 if a solver without a dual has converged. */
export function certificate(): void {
  figures.length = 0;
  figures.push(training.solver.primal);
  figures.push(training.solver.dual);
  figures.push(f64(training.solver.hasConverged));
  answer<f64>(figures);
}

/** After a certificate. */
export function isInformative(): bool {
  return beatsCommonest(training.solver.problem);
}

/** The result is the table's section of a model file. */
export function writeTable(table: i32, keepsEmpty: bool): void {
  writer.write(examples.table(table), linear.shown, keepsEmpty);
  answer<u8>(writer.bytes);
}

/** Gathers a kernel model's support vectors. The result is their count, and the kernel's γ. */
export function findSupportVectors(): void {
  for (let i = 0; i < supportTables.length; i++) supportTables[i].free();
  supportTables = changetype<KernelFeatures>(kernelFeatures).supportTables();
  figures.length = 0;
  figures.push(supportTables[0].columns);
  figures.push(changetype<Kernel>(kernel).gamma);
  answer<f64>(figures);
}

/** The result is the section of their points (0) or of their coefficients (1). */
export function writeSupportTable(index: i32): void {
  writer.write(supportTables[index], supportTables[index].weights.values, true);
  answer<u8>(writer.bytes);
}
