// Aligns the words of English and French sentences from the Canadian Hansards, with links by Och and Ney (2000).
import { evaluate, matching, train } from 'maxmargin';
import { alignedPairs, sentencePairs } from '../bench/data/hansards';
import { hasData, skipMessage } from '../bench/data/sets';
import { candidateMaker } from './alignment-features';

if (!hasData('hansards')) {
  console.error(skipMessage('hansards'));
  process.exit(1);
}

const aligned = alignedPairs('test');
// Counting words needs no links, so it takes all the text there is.
const candidatesOf = candidateMaker([...sentencePairs('unaligned'), ...sentencePairs('dev'), ...aligned]);
const examples = aligned.map((pair) => ({ input: candidatesOf(pair), output: pair.links }));

// Few of the candidates are links, so a missed one is made to cost more.
const model = await train(matching<number>(), examples.slice(0, 100), { costs: { missed: 4 } });
console.log(`Trained on 100 sentence pairs, of which ${model.report?.replaced} link some word twice`);

const { precision, recall, f1 } = evaluate(model, examples.slice(100));
const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;
console.log(
  `Precision ${percent(precision)}, recall ${percent(recall)}, alignment error ${percent(1 - f1)}\n`,
);

const english = 'the minister will answer this difficult question tomorrow .'.split(' ');
const french = 'demain , le ministre répondra à cette question difficile .'.split(' ');
for (const [i, j] of model.predict(candidatesOf({ english, french })))
  console.log(`${english[i]} - ${french[j]}`);
