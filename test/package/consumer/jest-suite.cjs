// Run by Jest, in each environment and with each kind of timers.
const { crossValidate, load, tagger, train } = require('maxmargin');
const predictOnly = require('maxmargin/predict');
const { threads } = require('maxmargin/threads');

// Enough for training to pause.
const examples = Array.from({ length: 6000 }, (_, i) => ({ input: [`${i}`, 'œufs'], output: ['QTÉ', '🥚'] }));

test('a model trains, resumes, saves and loads', async () => {
  let saved;
  const checkpoint = { read: () => saved, write: (bytes) => (saved = bytes) };
  await train(tagger(), examples, { checkpoint, tolerance: 0, maxPasses: 1 });
  const model = await train(tagger(), examples, { checkpoint });
  for (const open of [load, predictOnly.load])
    expect(open(Buffer.from(model.save())).predict(['7', 'œufs'])).toStrictEqual(['QTÉ', '🥚']);
}, 60_000);

test('threads give what one thread gives', async () => {
  const executor = threads(2);
  const few = examples.slice(0, 20);
  expect(await crossValidate(tagger(), few, { folds: 2, executor })).toStrictEqual(
    await crossValidate(tagger(), few, { folds: 2 }),
  );
  const model = await train(tagger(), few);
  const inputs = examples.map(({ input }) => input);
  expect(await model.predictMany(inputs, { executor })).toStrictEqual(inputs.map((x) => model.predict(x)));
  await executor.close();
}, 60_000);
