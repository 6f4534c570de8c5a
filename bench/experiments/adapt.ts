// A part-of-speech tagger trained on news goes on to other genres, with default options.
import { type Model, type Tagger, tagger, train } from 'maxmargin';
import { conll2000, udPos } from '../data/sets';
import { printTable } from '../harness/report';
import { tokenAccuracy } from '../harness/score';
import { brown, type Sentence } from './brown';
import type { Experiment } from './experiment';
import { draw } from './plot';
import { holdOut, inTurn, range, shuffled } from './sampling';
import { mean, showShare, showSpread } from './statistics';

const OLD_SENTENCES = 2000;
const NEW_SENTENCES = 50;
const SEEDS = 5;
const NEW_GENRES = ['romance', 'government'];

/** From the press to fiction. */
const STREAM = [
  'editorial',
  'reviews',
  'lore',
  'belles_lettres',
  'fiction',
  'mystery',
  'adventure',
  'romance',
];
const BATCHES_PER_GENRE = 2;
const BATCH_SENTENCES = 200;

/** The token error of each method. */
type Errors = Record<string, number>;

function errorsOn(test: readonly Sentence[], models: Record<string, Model<Tagger>>): Errors {
  return Object.fromEntries(
    Object.entries(models).map(([method, model]) => {
      const predictions = test.map(({ input }) => model.predict(input));
      return [method, 1 - tokenAccuracy(test, predictions)];
    }),
  );
}

function moveTo(training: Sentence[], test: Sentence[], old: Model<Tagger>): Promise<Errors[]> {
  return inTurn(range(SEEDS), async (seed) => {
    const examples = shuffled(training, seed + 1).slice(0, NEW_SENTENCES);
    return errorsOn(test, {
      'old model': old,
      [`the ${NEW_SENTENCES} alone`]: await train(tagger(), examples),
      adapted: await train(tagger(), examples, { adapt: old }),
    });
  });
}

function moveToGenre(genre: string, old: Model<Tagger>): Promise<Errors[]> {
  // Whole documents are held out, since the sentences of one share its names and topics.
  const { training, test } = holdOut(brown(genre), 0, 3);
  return moveTo(training.flat(), test.flat(), old);
}

/** From the Wall Street Journal to blogs, email and reviews, both with Penn tags. */
async function moveToWeb(): Promise<Errors[]> {
  const news = shuffled(conll2000('train'), 1)
    .slice(0, OLD_SENTENCES)
    .map(({ input }) => ({ input: input.map(([word]) => word), output: input.map(([, tag]) => tag) }));
  return moveTo(udPos('dev', 'xpos'), udPos('test', 'xpos'), await train(tagger(), news));
}

/** Each batch is tagged before it is learnt from. No two batches share a document. */
async function follow(old: Model<Tagger>): Promise<Errors[]> {
  const batches = STREAM.flatMap((genre) => {
    const documents = brown(genre);
    return range(BATCHES_PER_GENRE).map((part) =>
      shuffled(holdOut(documents, part, BATCHES_PER_GENRE).test.flat(), 1).slice(0, BATCH_SENTENCES),
    );
  });
  let adapted = old;
  return inTurn(range(batches.length - 1), async (index) => {
    adapted = await train(tagger(), batches[index], { adapt: adapted });
    const alone = await train(tagger(), batches[index]);
    return errorsOn(batches[index + 1], { frozen: old, 'last batch alone': alone, adapting: adapted });
  });
}

const column = (rows: readonly Errors[], method: string): number[] => rows.map((errors) => errors[method]);

export const adapt: Experiment = {
  title: 'Adapting to new data',
  data: ['conll2000', 'ud-english-ewt'],
  async run(cache): Promise<void> {
    let old: Promise<Model<Tagger>> | undefined;
    const oldModel = (): Promise<Model<Tagger>> =>
      (old ??= train(tagger(), shuffled(brown('news').flat(), 1).slice(0, OLD_SENTENCES)));

    const moves = await inTurn(NEW_GENRES, (genre) =>
      cache([OLD_SENTENCES, genre, NEW_SENTENCES, SEEDS], async () => moveToGenre(genre, await oldModel())),
    );
    moves.unshift(await cache([OLD_SENTENCES, 'web', NEW_SENTENCES, SEEDS], moveToWeb));
    printTable([
      ['token error, %', 'web', ...NEW_GENRES],
      ...Object.keys(moves[0][0]).map((method) => [
        method,
        ...moves.map((bySeed) => showSpread(column(bySeed, method))),
      ]),
    ]);

    const stream = await cache([OLD_SENTENCES, STREAM, BATCHES_PER_GENRE, BATCH_SENTENCES], async () =>
      follow(await oldModel()),
    );
    printTable([
      ['stream', 'mean token error'],
      ...Object.keys(stream[0]).map((method) => [method, showShare(mean(column(stream, method)))]),
    ]);
    const names = STREAM.flatMap((genre) =>
      range(BATCHES_PER_GENRE).map((part) => `${genre.replace('_', ' ')} ${part + 1}`),
    );
    const values = stream.flatMap((errors, index) =>
      Object.entries(errors).map(([method, error]) => ({ method, error, batch: names[index + 1] })),
    );
    await draw('adapt', {
      description: 'Token error on each batch of a stream that drifts from the press to fiction',
      data: { values },
      width: 500,
      height: 220,
      mark: { type: 'line', point: true },
      encoding: {
        x: { field: 'batch', sort: null, title: null, axis: { labelAngle: -40 } },
        y: { field: 'error', type: 'quantitative', title: 'token error', axis: { format: '.0%' } },
        color: { field: 'method', sort: null },
      },
    });
  },
};
