import { crossValidate, evaluate, multilabel as labelSets, train } from 'maxmargin';
import { readArff } from 'maxmargin/formats';
import { readText } from '../../data/sets';
import { timed } from '../../harness/measure';
import { printParagraph, printTable, showPercent, showSeconds, tell } from '../../harness/report';
import type { Suite } from '../../harness/suite';

const GRID = { C: [0.003, 0.01, 0.03, 0.1, 0.3, 1] };
const FOLDS = 3;

async function compareEdges(): Promise<void> {
  const rows: string[][] = [];
  for (const name of ['emotions', 'scene', 'yeast']) {
    const [training, test] = ['train', 'test'].map((part) => [
      ...readArff(readText('multilabel', `${name}-${part}.arff.gz`), { multilabel: true }),
    ]);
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
    `Mulan's splits, as their files come. C is the one of ${GRID.C.join(', ')} with the least Hamming loss in ` +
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
