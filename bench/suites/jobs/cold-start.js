// Prints, as JSON, what a new process spends on a model. The arguments are the entry to import, the model file, a JSON
// file of inputs, and the first input as JSON. It is plain JavaScript, because a loader of TypeScript would warm the
// engine and take part in the import. Run it with --expose-gc, from a folder where the entry resolves.
import { readFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';

const PASSES = 5;
const [entry, modelPath, inputsPath, firstInput] = process.argv.slice(2);

/** @type {Record<string, number>} */
const figures = {};

/**
 * @template Value
 * @param {string} name
 * @param {() => Value | Promise<Value>} work
 * @returns {Promise<Value>}
 */
async function phase(name, work) {
  const start = performance.now();
  const value = await work();
  figures[name] = performance.now() - start;
  return value;
}

/** @returns {Promise<number>} */
async function residentBytes() {
  // A buffer is freed a little after the collection that finds it.
  for (let round = 0; round < 2; round++) await setTimeout(10, globalThis.gc?.());
  return process.memoryUsage.rss();
}

const first = JSON.parse(firstInput);
const { load } = await phase('import', () => import(entry));
const before = process.memoryUsage.rss();
/** @type {Buffer | undefined} */
let bytes = await phase('read', () => readFileSync(modelPath));
const model = await phase('load', () => load(bytes));
await phase('first', () => model.predict(first));
bytes = undefined;
figures.addedBytes = (await residentBytes()) - before;

/** @type {unknown[]} */
const inputs = JSON.parse(readFileSync(inputsPath, 'utf8'));
await residentBytes();
const pass = () => inputs.map((input) => model.predict(input));
await phase('firstPass', pass);
await phase('laterPasses', () => {
  for (let done = 1; done < PASSES; done++) pass();
});
console.log(JSON.stringify(figures));
