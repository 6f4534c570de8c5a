import { crossValidate, multiclass, train } from 'maxmargin';
import { threads } from 'maxmargin/threads';

interface Message {
  readonly text: string;
  readonly topic: string;
}

const messages = Bun.JSONL.parse(await Bun.file('messages.jsonl').text()) as Message[];
const examples = messages.map(({ text, topic }) => ({ input: text, output: topic }));

const { best } = await crossValidate(multiclass(), examples, {
  folds: 3,
  grid: { C: [0.01, 0.1, 1] },
  executor: threads(2),
});
console.error(`C = ${best.options.C} gets ${Math.round(100 * best.mean)}% of held-out messages right`);

const model = await train(multiclass(), examples, best.options);
await Bun.write('topics.bin', model.save());
