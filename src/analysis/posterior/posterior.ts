import type { Core } from '../../../bindings/core';
import { ModelError } from '../../../bindings/errors';
import { checkOptions, type OptionSpecs } from '../../base/option-specs';
import type { ModelFile } from '../../model/file/container';
import type { Header } from '../../model/file/header';
import type { Options } from '../../structures/contract';
import type { UseSession } from '../session';
import type { Model, Posterior, PosteriorWeight } from '../types';
import { alteredHeader, buildFile, type Row, tablesOf, type WeightTable } from '../weights/rows';
import { listWeights, type WeightOptions } from '../weights/weights';
import { pacBayes } from './pac-bayes';
import { type WeightDistribution, weightDistribution } from './weight-distributions';

const seedOption: OptionSpecs = {
  seed: { type: 'integer', min: 0, max: Number.MAX_SAFE_INTEGER, help: 'seed of the sample' },
};

/** Why the saved weights do not determine a posterior, if they do not. */
function obstacle({ learner, kernel, pruned, sampled, adapted, pairs }: Options): string | undefined {
  if (learner !== 'maxendnet') return "it was not trained with learner: 'maxendnet'";
  if (kernel !== undefined) return 'a kernel model has no weights on attributes; train without kernel';
  if (sampled !== undefined) return 'it is a sample; use the model that it was drawn from';
  if (pruned !== undefined)
    return 'it was pruned, so its weights are not the means; use the model before prune';
  if (adapted === true) return "it was adapted, and its file does not hold the prior's mean";
  if (pairs === 'seen')
    return "with pairs: 'seen' its file does not say which weights exist; use pairs: 'all'";
  return undefined;
}

function sumDivergence(tables: readonly WeightTable[], distribution: WeightDistribution): number {
  let [sum, zeros] = [0, 0];
  for (const table of tables) {
    for (const row of table.rows().subarray(table.firstRow)) {
      const { values } = table.entries(row);
      for (let i = 0; i < values.length; i++) sum += distribution.divergence(values[i]);
      zeros += table.stateCount - values.length;
    }
  }
  return sum + zeros * distribution.divergence(0);
}

function* drawRows(core: Core, table: WeightTable, distribution: WeightDistribution): Generator<Row> {
  for (const row of table.rows().subarray(table.firstRow)) {
    const { states, values } = table.allEntries(row);
    yield { key: table.key(row), states, values: distribution.draw(core, values) };
  }
}

/** Its methods throw, and not `model.posterior` itself, for loggers and test tools read every property. */
function missingPosterior(reason: string): Posterior {
  const refuse = (): never => {
    throw new ModelError(`this model has no posterior: ${reason}`);
  };
  return { weights: refuse, divergence: refuse, sample: refuse, pacBayes: async () => refuse() };
}

export function posteriorOf(
  header: Header,
  wholeHeader: () => Header,
  use: UseSession,
  open: (file: ModelFile) => Model,
): Posterior {
  const { training } = header;
  const reason = obstacle(training);
  if (reason !== undefined) return missingPosterior(reason);
  const known = weightDistribution(training.prior);
  if (known === undefined)
    return missingPosterior("the model file's prior is damaged or from a later release");
  const distribution = known;
  const useTables = <Result>(work: (tables: WeightTable[], core: Core) => Result): Result =>
    use(({ core }) => work(tablesOf(core, header, 'posterior'), core));

  function weights(options: WeightOptions = {}): Iterable<PosteriorWeight> {
    const means = useTables((tables) =>
      listWeights(tables, header, options, (mean) => distribution.variance(mean)),
    );
    return {
      *[Symbol.iterator](): Generator<PosteriorWeight> {
        for (const { weight, variance = 0, ...place } of means)
          yield Object.assign(place, { mean: weight, variance });
      },
    };
  }

  function sample(seed = 0): Model {
    checkOptions({ seed }, seedOption);
    return useTables((tables, core) => {
      core.call.seedNoise(seed);
      const rows = tables.map((table) => drawRows(core, table, distribution));
      // A temperature that was fitted to the means says nothing of a sample.
      const sampled = { ...alteredHeader(wholeHeader(), { sampled: true }), temperature: undefined };
      return open(buildFile(sampled, rows));
    });
  }

  const divergence = (): number => useTables((tables) => sumDivergence(tables, distribution));
  return {
    weights,
    divergence,
    sample,
    pacBayes: (examples, options = {}) => pacBayes(header, use, { divergence, sample }, examples, options),
  };
}
