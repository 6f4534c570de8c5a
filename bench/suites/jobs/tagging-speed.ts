// Prints, as JSON, the seconds that the model named by the argument needs for a pass over the CoNLL-2000 test
// set. It is a process of its own so that the first pass meets cold code.
import { readFileSync } from 'node:fs';
import Benchmark from 'benchmark';
import { load } from 'maxmargin';
import { conll2000 } from '../../data/sets';
import { repeated, timed } from '../../harness/measure';

export interface TaggingSeconds {
  /** The first pass of the process. */
  first: number;
  /** The first pass of a model that was just loaded, once the code is warm. */
  fresh: number;
  /** The first pass over this text, by a model that has tagged other text. */
  warmed: number;
  /** A pass over text that the model has met before. */
  repeated: number;
}

const FRESH_MODELS = 5;
/** Of the training set: about 100,000 tokens. */
const OTHER_SENTENCES = 4200;
const bytes = readFileSync(process.argv[2]);

/** Makes a pass. The strings are new as well as the model, for the engine keeps each string's hash. */
function newPass(otherSentences = 0): () => unknown {
  const sentences = conll2000('test');
  const model = load(bytes, 'tagger');
  if (otherSentences > 0)
    for (const { input } of conll2000('train').slice(0, otherSentences)) model.predict(input);
  return () => sentences.map(({ input }) => model.predict(input));
}

async function firstPass(otherSentences = 0): Promise<{ seconds: number }> {
  const [, seconds] = await timed(newPass(otherSentences));
  return { seconds };
}

const first = await firstPass();
const fresh = await repeated(FRESH_MODELS, firstPass);
const warmed = await repeated(FRESH_MODELS, () => firstPass(OTHER_SENTENCES));
const pass = newPass();
pass();
const benchmark = new Benchmark(pass, { maxTime: 3 }).run();
if (benchmark.error) throw benchmark.error;

const result: TaggingSeconds = {
  first: first.seconds,
  fresh: fresh.seconds,
  warmed: warmed.seconds,
  repeated: benchmark.stats.mean,
};
console.log(JSON.stringify(result));
