import { crossValidate, type Example, evaluate, multilabel as labelSets, train } from 'maxmargin';
import { readArff } from 'maxmargin/formats';
import { readText } from '../../data/sets';
import { timed } from '../../harness/measure';
import { printParagraph, printTable, showPercent, showSeconds, tell } from '../../harness/report';
import type { Suite } from '../../harness/suite';

const GRID = { C: [0.1, 0.3, 1, 3, 10] };
const FOLDS = 3;

type Rows = Example<number[], string[]>[];

/** The training and test rows, each feature with mean 0 and the features together with variance 1 on the former. */
function standardised(name: string): Rows[] {
  const parts = ['train', 'test'].map((part) => [
    ...readArff(readText('multilabel', `${name}-${part}.arff.gz`), { multilabel: true }),
  ]);
  const features = [...new Set(parts[0].flatMap(({ input }) => Object.keys(input)))];
  const scales = features.map((feature) => {
    const values = parts[0].map(({ input }) => Number(input[feature] ?? 0));
    const mean = values.reduce((sum, value) => sum + value) / values.length;
    const variance = values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / values.length;
    return (input: Record<string, unknown>): number =>
      (Number(input[feature] ?? 0) - mean) / Math.sqrt(variance * features.length);
  });
  return parts.map((rows) =>
    rows.map(({ input, output }) => ({ input: scales.map((scale) => scale(input)), output })),
  );
}

async function compareEdges(): Promise<void> {
  const rows: string[][] = [];
  for (const name of ['emotions', 'scene', 'yeast']) {
    const [training, test] = standardised(name);
    for (const edges of ['none', 'tree', 'all'] as const) {
      tell(`${name}, ${edges}`);
      const structure = labelSets({ edges });
      const { best } = await crossValidate(structure, training, { folds: FOLDS, grid: GRID });
      const [model, seconds] = await timed(() => train(structure, training, best.options));
      const { accuracy, exactMatch, f1 } = evaluate(model, test);
      const figures = [1 - best.mean, 1 - accuracy, exactMatch, f1].map(showPercent);
      rows.push([name, edges, String(best.options.C), ...figures, showSeconds(seconds)]);
    }
  }
  printParagraph(
    `Mulan's splits, with standardised features. C is the one of ${GRID.C.join(', ')} with the least Hamming loss in ` +
      `${FOLDS} folds of the training rows.`,
  );
  printTable([
    ['Data', 'Edges', 'C', 'Hamming loss, folds', 'Hamming loss', 'Exact match', 'Micro F1', 'Training'],
    ...rows,
  ]);
}

export const multilabel: Suite = {
  title: 'Sets of labels, with and without edges',
  data: ['multilabel'],
  run: compareEdges,
};
