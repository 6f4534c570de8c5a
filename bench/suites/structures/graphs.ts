// Markov networks beside the same features without edges. Where C is chosen, it is on the training data.

import { dirname } from 'node:path';
import {
  type Example,
  evaluate,
  type Graph,
  type GraphInput,
  type GraphOptions,
  graph,
  grid,
  type Model,
  type TrainOptions,
  train,
} from 'maxmargin';
import { edgeFeatures, pixelFeatures, readHorse } from '../../../examples/horse-features';
import { cora, type LinkedDocuments, SITES, snakes, subgraph, webkb } from '../../data/graphs';
import { dataPath } from '../../data/sets';
import { mean } from '../../experiments/statistics';
import { cpuTimed } from '../../harness/measure';
import { printParagraph, printTable, showPercent, showSeconds, tell } from '../../harness/report';
import type { Suite } from '../../harness/suite';

type Labelled = Example<GraphInput, readonly string[] | Int32Array>;

interface Contender {
  name: string;
  hasEdges: boolean;
  structure: GraphOptions;
  options?: TrainOptions;
  /** The values of C to choose from. */
  choices: number[];
}

const HINGE_CHOICES = [0.003, 0.01, 0.03, 0.1];
const SVM: Contender = { name: 'SVM, no links', hasEdges: false, structure: {}, choices: HINGE_CHOICES };
const M3N: Contender = { name: 'M3N', hasEdges: true, structure: { directed: true }, choices: HINGE_CHOICES };
const ASSOCIATIVE: Contender = { ...M3N, name: 'associative M3N', structure: { associative: true } };
const RMN: Contender = {
  name: 'relational Markov network',
  hasEdges: true,
  structure: { directed: true, inference: 'loopy-bp' },
  options: { learner: 'crf' },
  choices: [0.03, 0.1, 0.3, 1],
};

/** Also gives the processor time. */
function fit(
  structure: GraphOptions,
  examples: Labelled[],
  options: TrainOptions,
): Promise<[Model<Graph>, seconds: number]> {
  return cpuTimed(() => train(graph(structure), examples, options));
}

function describeRun({ options, report }: Model<Graph>): string {
  return `${options.solver}, ${report?.passes} passes${report?.stop === 'converged' ? '' : ', not converged'}`;
}

const toExample = ({ nodes, edges, labels }: LinkedDocuments, { hasEdges }: Contender): Labelled => ({
  input: { nodes, edges: hasEdges ? edges : [] },
  output: labels,
});

/** The first of the contender's choices that has the least error. */
async function chooseC({ choices }: Contender, errorAt: (C: number) => Promise<number>): Promise<number> {
  if (choices.length === 1) return choices[0];
  const errors: number[] = [];
  for (const C of choices) errors.push(await errorAt(C));
  return choices[errors.indexOf(Math.min(...errors))];
}

async function runWebkb(): Promise<void> {
  const rows = [['WebKB, error', ...SITES, 'mean', 'C', 'training, a site']];
  for (const contender of [SVM, RMN, M3N, { ...M3N, name: 'M3N, one C for all sites', choices: [0.01] }]) {
    tell(`WebKB: ${contender.name}`);
    const sites = SITES.map((site) => toExample(webkb(site), contender));
    const fitWithout = (left: Labelled[], C: number): ReturnType<typeof fit> =>
      fit(
        contender.structure,
        sites.filter((site) => !left.includes(site)),
        { ...contender.options, C },
      );
    // A model without two sites validates on either of them while the other is held out.
    const inner = new Map<string, Model<Graph>>();
    const [errors, chosen, times]: number[][] = [[], [], []];
    for (const test of sites) {
      const C = await chooseC(contender, async (choice) => {
        const innerErrors: number[] = [];
        for (const held of sites.filter((site) => site !== test)) {
          const key = `${choice} ${[sites.indexOf(test), sites.indexOf(held)].sort()}`;
          const model = inner.get(key) ?? (await fitWithout([test, held], choice))[0];
          inner.set(key, model);
          innerErrors.push(1 - evaluate(model, [held]).accuracy);
        }
        return mean(innerErrors);
      });
      const [model, seconds] = await fitWithout([test], C);
      errors.push(1 - evaluate(model, [test]).accuracy);
      chosen.push(C);
      times.push(seconds);
    }
    rows.push([
      contender.name,
      ...[...errors, mean(errors)].map(showPercent),
      chosen.join(', '),
      showSeconds(mean(times)),
    ]);
  }
  printTable(rows);
}

/** Trains on the subgraph of every other paper, predicts the whole graph with nothing pinned, and scores the rest. */
async function halve(
  papers: LinkedDocuments,
  contender: Contender,
  C: number,
): Promise<{ error: number; model: Model<Graph>; seconds: number }> {
  const training = toExample(
    subgraph(papers, (index) => index % 2 === 0),
    contender,
  );
  const [model, seconds] = await fit(contender.structure, [training], { ...contender.options, C });
  const guesses = model.predict(toExample(papers, contender).input);
  const mistakes = papers.labels.flatMap((label, index) =>
    index % 2 === 0 ? [] : [Number(guesses[index] !== label)],
  );
  return { error: mean(mistakes), model, seconds };
}

async function runCora(): Promise<void> {
  const papers = cora();
  const training = subgraph(papers, (index) => index % 2 === 0);
  const rows = [['Cora', 'error', 'C', 'training', 'solver']];
  for (const contender of [SVM, RMN, M3N, ASSOCIATIVE]) {
    tell(`Cora: ${contender.name}`);
    const C = await chooseC(contender, async (choice) => (await halve(training, contender, choice)).error);
    const { error, model, seconds } = await halve(papers, contender, C);
    rows.push([contender.name, showPercent(error), `${C}`, showSeconds(seconds), describeRun(model)]);
  }
  printTable(rows);
}

async function runSnakes(): Promise<void> {
  const rows = [['Snakes', 'cells right', 'training', 'solver', 'integral']];
  for (const [name, coloursEdges] of [
    ['edges with their direction', false],
    ['and the colours of their ends', true],
  ] as const) {
    tell(`Snakes: ${name}`);
    const [model, seconds] = await fit({ directed: true }, snakes('train', coloursEdges), {});
    const { accuracy } = evaluate(model, snakes('test', coloursEdges));
    rows.push([
      name,
      showPercent(accuracy),
      showSeconds(seconds),
      describeRun(model),
      showPercent(model.report?.integral ?? 1),
    ]);
  }
  printTable(rows);
}

async function runHorses(): Promise<void> {
  const folder = dirname(dataPath('horses', 'images'));
  const rows = [['Horses', 'pixels right', 'F1 of the horse', 'training', 'solver']];
  for (const hasEdges of [false, true]) {
    tell(`Horses: ${hasEdges ? 'with' : 'without'} edges`);
    const horses = (first: number, length: number): Labelled[] =>
      Array.from({ length }, (_, index) => {
        const { image, mask } = readHorse(folder, first + index);
        const edges = hasEdges ? grid(image.width, image.height) : new Uint32Array(0);
        return {
          input: { nodes: pixelFeatures(image), edges, edgeFeatures: edgeFeatures(image, edges) },
          output: mask,
        };
      });
    const [model, seconds] = await fit({ labels: ['ground', 'horse'], associative: true }, horses(1, 40), {
      C: 0.001,
    });
    const { accuracy, perLabel } = evaluate(model, horses(279, 49));
    const f1 = perLabel.find(({ label }) => label === 'horse')?.f1 ?? 0;
    rows.push([
      hasEdges ? 'associative M3N' : 'pixels alone',
      showPercent(accuracy),
      showPercent(f1),
      showSeconds(seconds),
      describeRun(model),
    ]);
  }
  printTable(rows);
}

export const graphs: Suite = {
  title: 'Graphs',
  data: ['webkb', 'cora', 'snakes', 'horses'],
  async run(): Promise<void> {
    printParagraph('Times are processor time, and training stops at the default gap of 1%.');
    for (const run of [runWebkb, runCora, runSnakes, runHorses]) await run();
  },
};
