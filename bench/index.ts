import { availableParallelism, cpus, totalmem } from 'node:os';
import { Argument, Command, InvalidArgumentError } from 'commander';
import { version } from '../package.json';
import { hasData, skipMessage } from './data/sets';
import { timed } from './harness/measure';
import { printParagraph, showSeconds, tell } from './harness/report';
import type { Settings, Suite } from './harness/suite';
import { accuracy } from './suites/accuracy';
import { alternatives } from './suites/alternatives';
import { checkpoints } from './suites/checkpoints';
import { chunking } from './suites/chunking';
import { classifying } from './suites/classifying';
import { clustering } from './suites/clustering';
import { coldStart } from './suites/cold-start';
import { extracting } from './suites/extracting';
import { features } from './suites/features/index';
import { growthSuites } from './suites/growth';
import { importing } from './suites/importing';
import { kernels } from './suites/kernels';
import { labelSuites } from './suites/labels';
import { learners } from './suites/learners';
import { maps } from './suites/maps';
import { mislabelledSuite } from './suites/mislabelled';
import { optima } from './suites/optima';
import { parallel } from './suites/parallel';
import { resources } from './suites/resources';
import { scale } from './suites/scale';
import { sizes } from './suites/sizes';
import { alignment } from './suites/structures/alignment';
import { assignment } from './suites/structures/assignment';
import { cuts } from './suites/structures/cuts';
import { dependencies, parsing, secondOrder } from './suites/structures/dependencies';
import { fewLabelsSuite } from './suites/structures/few-labels';
import { grammars } from './suites/structures/grammars';
import { graphs } from './suites/structures/graphs';
import { laplacianSuite } from './suites/structures/laplacian';
import { laplacianDepth } from './suites/structures/laplacian-depth';
import { laplacianSpeed } from './suites/structures/laplacian-speed';
import { map } from './suites/structures/map';
import { multilabel } from './suites/structures/multilabel';
import { relaxation } from './suites/structures/relaxation';

const SUITES: Record<string, Suite> = {
  chunking,
  accuracy,
  classifying,
  alternatives,
  extracting,
  clustering,
  resources,
  learners,
  maps,
  ...labelSuites,
  mislabelled: mislabelledSuite,
  optima,
  relaxation,
  map,
  importing,
  scale,
  sizes,
  'cold-start': coldStart,
  kernels,
  parallel,
  ...growthSuites,
  features,
  alignment,
  assignment,
  graphs,
  'few-labels': fewLabelsSuite,
  grammars,
  multilabel,
  cuts,
  laplacian: laplacianSuite,
  'laplacian-depth': laplacianDepth,
  'laplacian-speed': laplacianSpeed,
  dependencies,
  parsing,
  'second-order': secondOrder,
  checkpoints,
};

const ENVIRONMENT = `
Environment:
  MAXMARGIN_DATA      the folder of public data; without it, a suite says what to download
  MAXMARGIN_PYTHON    a Python with python-crfsuite and scikit-learn; without it, micromamba installs one in .cache/
  MAXMARGIN_BASELINE  the folder of another installed release, for cold-start and brown to measure beside this one

Results go to standard output as Markdown. Flags follow "--": npm run bench -- chunking --repeats 1`;

function parseRepeats(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('It must be a whole number from 1 up.');
  return Number(text);
}

function describeMachine(): string {
  const hardware = `${cpus()[0].model}, ${availableParallelism()} cores, ${(totalmem() / 2 ** 30).toFixed(0)} GiB`;
  return `maxmargin ${version} on Node ${process.versions.node}, ${process.platform} ${process.arch}; ${hardware}.`;
}

async function runSuites(names: string[], settings: Settings): Promise<void> {
  for (const name of names) {
    const suite = SUITES[name];
    const missing = suite.data.filter((data) => !hasData(data));
    if (missing.length > 0) {
      tell([`Skipping ${name}.`, ...missing.map(skipMessage)].join('\n'));
      continue;
    }
    printParagraph(`## ${suite.title}`);
    printParagraph(describeMachine());
    const [, seconds] = await timed(() => suite.run(settings));
    tell(`${name} took ${showSeconds(seconds)}`);
  }
}

await new Command('npm run bench --')
  .description('Measure maxmargin beside other tools, in one run.')
  .addArgument(new Argument('[suites...]', 'what to run').choices(Object.keys(SUITES)).default(['chunking']))
  .option('--repeats <count>', 'runs of each timed training; the median is reported', parseRepeats, 3)
  .option('--no-peers', 'in crf, snips and brown, leave out the slow runs of other tools and releases')
  .addHelpText('after', ENVIRONMENT)
  .action(runSuites)
  .parseAsync()
  .catch((error: Error) => {
    tell(error.message);
    process.exitCode = 1;
  });
