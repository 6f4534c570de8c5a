import { deepStrictEqual, rejects } from 'node:assert';

/** Throws unless threads give what one thread gives. The executor stays open, and must not keep the process alive. */
export async function checkThreads({ crossValidate, train, tagger, InputError }, { threads }) {
  const examples = Array.from({ length: 40 }, (_, i) => ({
    input: [`${i % 7}`, 'eggs'],
    output: [`Q${i % 7}`, 'NAME'],
  }));
  const inputs = examples.map(({ input }) => input);
  const executor = threads(2);
  const model = await train(tagger(), examples);
  deepStrictEqual(await model.predictMany(inputs, { executor }), await model.predictMany(inputs));
  await rejects(model.predictMany([...inputs, [7]], { executor }), InputError);
  const options = { folds: 3, grid: { C: [0.01, 1] } };
  deepStrictEqual(
    await crossValidate(tagger(), examples, { ...options, executor }),
    await crossValidate(tagger(), examples, options),
  );
  await rejects(
    crossValidate(tagger(), [...examples, { input: [7], output: ['A'] }], { executor }),
    InputError,
  );
  console.log('same');
}
