import { WRITING_COPIES } from '../features/weights/pack';
import { examples } from '../predict/predictor';
import { LoneSite, structure } from '../structures/structure';
import { JointFeatures } from './features/joint';
import { IncrementalEm } from './latent/incremental-em';
import { MarginalLikelihood } from './latent/marginal-likelihood';
import { Average } from './solvers/average';
import { CuttingPlane } from './solvers/cutting-plane';
import { ExponentiatedGradient } from './solvers/exponentiated-gradient';
import { FrankWolfe } from './solvers/frank-wolfe';
import { Lbfgs } from './solvers/lbfgs';
import { partVectorBytes } from './solvers/marginal-solver';
import { MinMax } from './solvers/min-max/min-max';
import { OneSite } from './solvers/one-site/one-site';
import { ProximalCentre } from './solvers/one-site/proximal-centre';
import { Perceptron } from './solvers/perceptron';
import { Preconditioner } from './solvers/preconditioner';
import { Problem } from './solvers/problem';
import { Smo } from './solvers/smo/smo';
import { TailAverage } from './solvers/smo/tail-average';
import { Terms } from './solvers/smo/terms';
import { WorkingSetSmo } from './solvers/smo/working-set-smo';
import { Solver } from './solvers/solver';
import { Subgradient } from './solvers/subgradient';
import { INFERENCE_PERIOD, trainer } from './trainer';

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

/** An average or a centre doubles the memory of the weights, which a very large model cannot spare. */
const MOST_AVERAGED_WEIGHTS = 1 << 26;

/** It takes w = η, reads the attributes of parts from the store, and gains nothing where inference takes most of the time. */
function suitsWorkingSet(): bool {
  const features = trainer.linear;
  const isPlain = features.prior.isIdentity && !(features instanceof JointFeatures) && !trainer.kernelMap;
  return isPlain && trainer.inferencePeriod == INFERENCE_PERIOD && Terms.suit(examples);
}

/** Examples of one site need no pieces, and under a Gaussian prior each has a closed form. */
function newSmo(problem: Problem, smoothing: f32): Solver {
  // That form steps past the seam to features, which a kernel needs.
  const isGaussian =
    trainer.linear.prior.isQuadratic && !trainer.outerLoop && problem.features == trainer.linear;
  const isAveraged = isGaussian && trainer.linear.denseSlots() <= MOST_AVERAGED_WEIGHTS;
  if (isGaussian && structure.loneSite != LoneSite.None)
    return new OneSite(
      problem,
      trainer.linear,
      <f32>(1 / trainer.l2),
      structure.loneSite == LoneSite.OneState,
      smoothing,
      isAveraged ? new ProximalCentre(trainer.linear) : null,
    );
  // Wide rows are mostly short lists, so of those only a table of transitions can be too large.
  const nodes = examples.tables[0];
  const hasRoom = isAveraged || (!nodes.isNarrow && <i64>nodes.width * nodes.width <= MOST_AVERAGED_WEIGHTS);
  if (isGaussian && hasRoom && suitsWorkingSet())
    return new WorkingSetSmo(problem, new Preconditioner(problem, trainer.linear));
  return new Smo(problem, trainer.inferencePeriod, isAveraged ? new TailAverage(trainer.linear) : null);
}

/** The host stops at the relative gap `tolerance`. */
export function newSolver(kind: SolverKind, problem: Problem, tolerance: f64, smoothing: f32): Solver {
  const features = trainer.linear;
  switch (kind) {
    case SolverKind.FrankWolfe: {
      const isEm = problem.isLog && problem instanceof MarginalLikelihood;
      features.flatten(problem.isLog ? WRITING_COPIES : 2, (isEm ? 2 : 1) * partVectorBytes(examples));
      const isLinear = problem.features == features;
      if (!problem.isLog) return new FrankWolfe(problem, isLinear ? new Average(features, true) : null, null);
      const preconditioner = isLinear && features.addsRows ? new Preconditioner(problem, features) : null;
      if (isEm) return new IncrementalEm(changetype<MarginalLikelihood>(problem), preconditioner);
      return new FrankWolfe(problem, null, preconditioner);
    }
    case SolverKind.CuttingPlane:
      return new CuttingPlane(problem, features);
    case SolverKind.Subgradient:
      return new Subgradient(problem, features);
    case SolverKind.Eg:
      features.flatten(WRITING_COPIES, 2 * partVectorBytes(examples));
      return new ExponentiatedGradient(problem);
    case SolverKind.Lbfgs:
      return new Lbfgs(problem, features, trainer.l1, trainer.l2, tolerance / 100);
    case SolverKind.Perceptron:
      return new Perceptron(problem, features);
    case SolverKind.MinMax:
      return new MinMax(problem, features);
    default:
      return newSmo(problem, smoothing);
  }
}
