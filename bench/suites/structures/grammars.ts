import { evaluate, grammar, type Tree, train } from 'maxmargin';
import { readPenn } from 'maxmargin/formats';
import { readText } from '../../data/sets';
import { timed } from '../../harness/measure';
import { printParagraph, printTable, showCount, showPoints, showSeconds, tell } from '../../harness/report';
import type { Suite } from '../../harness/suite';
import { Pcfg } from '../../peers/pcfg';

interface Sentence {
  input: string[][];
  output: Tree;
}

/** Chosen on the development set. */
const OPTIONS = { C: 0.03, maxPasses: 4 };
/** The PCFG is too slow for all the long sentences, so it gets one in so many. */
const SAMPLING = 20;
const PUNCTUATION = [',', ':', '``', "''", '.'];

const craft = (part: 'train' | 'test'): Sentence[] =>
  [...readPenn(readText('craft-trees', `${part}.tree.gz`))] as Sentence[];

/** As evalb counts them with COLLINS.prm. */
function bracketsOf(tree: Tree): string[] {
  const brackets: string[] = [];
  let end = 0;
  const visit = ({ label, children }: Tree): void => {
    const start = end;
    if (typeof children[0] === 'string') end += Number(!PUNCTUATION.includes(label));
    else {
      for (const child of children) visit(child as Tree);
      if (end > start && label !== 'TOP')
        brackets.push(`${start} ${end} ${label === 'PRT' ? 'ADVP' : label}`);
    }
  };
  visit(tree);
  return brackets;
}

function score(sentences: readonly Sentence[], trees: readonly Tree[]): [number, number, number, number] {
  let [wanted, found, correct, exact] = [0, 0, 0, 0];
  for (const [index, { output }] of sentences.entries()) {
    const [missed, guesses] = [output, trees[index]].map(bracketsOf);
    wanted += missed.length;
    found += guesses.length;
    const right = guesses.filter(
      (guess) => missed.includes(guess) && missed.splice(missed.indexOf(guess), 1),
    );
    correct += right.length;
    if (missed.length === 0 && right.length === guesses.length) exact++;
  }
  return [correct / found, correct / wanted, (2 * correct) / (wanted + found), exact / sentences.length];
}

async function run(): Promise<void> {
  const [training, test] = [craft('train'), craft('test')];
  const upTo = (length: number): Sentence[] => test.filter(({ input }) => input.length <= length);
  const [short, long] = [upTo(15), upTo(40)];
  const sample = long.filter((_, index) => index % SAMPLING === 0);
  const rows = [
    ['Test sentences', 'Parser', 'Precision', 'Recall', 'F1', 'Exact', 'Fallbacks', 'Words a second'],
  ];
  const addRow = async (
    title: string,
    sentences: Sentence[],
    parser: string,
    parse: (input: string[][]) => Tree,
  ): Promise<number> => {
    const [trees, seconds] = await timed(() => sentences.map(({ input }) => parse(input)));
    const figures = score(sentences, trees);
    const words = sentences.reduce((sum, { input }) => sum + input.length, 0);
    const counts = [trees.filter(({ fallback }) => fallback).length, words / seconds].map(showCount);
    rows.push([`${showCount(sentences.length)} ${title}`, parser, ...figures.map(showPoints), ...counts]);
    tell(rows[rows.length - 1].join(' | '));
    return figures[2];
  };

  const pcfg = new Pcfg(training.map(({ output }) => output));
  const parsePlainly = (input: string[][]): Tree =>
    pcfg.parse(input) ?? {
      label: 'S',
      children: input.map(([word, label]) => ({ label, children: [word] })),
      fallback: true,
    };
  const [model, seconds] = await timed(() => train(grammar({ skipLongerThan: 20 }), training, OPTIONS));
  tell(`trained in ${showSeconds(seconds)}`);

  await addRow('of up to 15 words', short, 'plain PCFG', parsePlainly);
  const f1 = await addRow('of up to 15 words', short, '`grammar()`', model.predict);
  await addRow('of up to 40, every 20th', sample, 'plain PCFG', parsePlainly);
  await addRow('of up to 40, every 20th', sample, '`grammar()`', model.predict);
  await addRow('of up to 40 words', long, '`grammar()`', model.predict);
  printTable(rows);
  const used = training.filter(({ input }) => input.length <= 20).length;
  printParagraph(
    `The PCFG is read off all ${showCount(training.length)} training trees. \`grammar()\` trained on the ${showCount(used)} ` +
      `of up to 20 words in ${showSeconds(seconds)}, to a gap of ${showPoints(model.report?.gap ?? 0)}%. On the short sentences ` +
      `\`evaluate\` gives F1 ${showPoints(evaluate(model, short).f1)}, and the suite's own scorer ${showPoints(f1)}.`,
  );
}

export const grammars: Suite = {
  title: 'Constituency parsing on CRAFT, with gold tags',
  data: ['craft-trees'],
  run,
};
