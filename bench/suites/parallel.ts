// What threads gain on work that falls into independent jobs. The suite `shards` has the training of one model.
import { availableParallelism } from 'node:os';
import { crossValidate, dependencyTree, type Executor, laplacian, tagger, train } from 'maxmargin';
import { readConllu } from 'maxmargin/formats';
import { threads } from 'maxmargin/threads';
import { CHUNKING_TEMPLATES } from '../data/chunking-templates';
import { madeUpImage } from '../data/depth/made-up';
import { conll2000, countTokens, readText } from '../data/sets';
import { median, timed } from '../harness/measure';
import { printParagraph, printTable, showCount, showRatio, showSeconds, tell } from '../harness/report';
import type { Settings, Suite } from '../harness/suite';

interface Work {
  title: string;
  run(executor?: Executor): Promise<unknown>;
}

/** The two ways take turns, so that a machine that speeds up or slows down favours neither. */
async function compare({ title, run }: Work, count: number, repeats: number): Promise<string[]> {
  const [alone, spread]: number[][] = [[], []];
  while (alone.length < repeats) {
    const [expected, seconds] = await timed(() => run());
    const executor = threads(count);
    const [found, threadSeconds] = await timed(() => run(executor));
    await executor.close();
    if (JSON.stringify(found) !== JSON.stringify(expected))
      throw new Error(`${title}: the results on threads differ`);
    tell(`${title}: ${showSeconds(seconds)} and ${showSeconds(threadSeconds)}`);
    alone.push(seconds);
    spread.push(threadSeconds);
  }
  const times = [median(alone), median(spread)];
  return [title, ...times.map(showSeconds), showRatio(times[0] / times[1])];
}

const repeat = <Input>(examples: readonly { input: Input }[], copies: number): Input[] =>
  Array.from({ length: copies }, () => examples.map(({ input }) => input)).flat();

async function listWork(): Promise<Work[]> {
  const sentences = conll2000('train');
  const structure = tagger({ templates: CHUNKING_TEMPLATES });
  const model = await train(structure, sentences);
  const tagging = (copies: number): Work => {
    const inputs = repeat(sentences, copies);
    return {
      title: `predictMany: chunking ${showCount(copies * countTokens(sentences))} tokens`,
      run: (executor) => model.predictMany(inputs, { executor }),
    };
  };
  const treebank = readText('ud-english-ewt', 'en_ewt-ud-dev.conllu.gz');
  const trees = [...readConllu(treebank, { structure: 'dependencyTree' })];
  const parser = await train(dependencyTree(), trees.slice(0, 300));
  const unparsed = repeat(trees, 8);
  const images = Array.from({ length: 8 }, (_, seed) => madeUpImage(100, 55, 30, seed));
  const rounds = { learner: 'mmqp', solver: 'admm', maxPasses: 20 } as const;
  return [
    {
      title: 'crossValidate: 8 folds of 2,500 sentences of CoNLL-2000',
      run: (executor) => crossValidate(structure, sentences.slice(0, 2500), { folds: 8, executor }),
    },
    tagging(1),
    tagging(10),
    {
      title: `predictMany: parsing ${showCount(unparsed.length)} sentences`,
      run: (executor) => parser.predictMany(unparsed, { executor }),
    },
    {
      title: 'laplacian: 20 rounds of ADMM on 8 made-up images of 5,500 nodes with 30 features',
      run: async (executor) => (await train(laplacian(), images, { ...rounds, executor })).save(),
    },
  ];
}

export const parallel: Suite = {
  title: 'Threads',
  data: ['conll2000', 'ud-english-ewt'],
  async run({ repeats }: Settings): Promise<void> {
    const count = availableParallelism();
    const rows = [['Work', 'No executor', `threads(${count})`, 'Speed-up']];
    for (const work of await listWork()) rows.push(await compare(work, count, repeats));
    printParagraph(
      `Wall time, as the median of ${repeats}. Each run on threads starts its own, and its time includes that and all ` +
        'copying. Its results are checked to be the same.',
    );
    printTable(rows);
  },
};
