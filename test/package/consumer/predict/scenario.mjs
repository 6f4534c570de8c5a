// Written by predict.test.ts, since not every runtime can read files.
import { models } from './models.mjs';

function attempt(work) {
  try {
    return work();
  } catch ({ name, message }) {
    return { error: `${name}: ${message}` };
  }
}

/** Engines differ in the last bit of `Math.exp`. */
const rounded = (_, value) => (typeof value === 'number' ? Number(value.toPrecision(12)) : value);

/** Loads each model, and makes its calls. Returns JSON. */
export function answerAll(load) {
  const answers = models.map(({ name, bytes, calls }) => {
    const model = load(new Uint8Array(bytes));
    const { kind, labels, options, report, temperature } = model;
    const results = calls.map(([method, ...values]) => attempt(() => model[method](...values)));
    return [name, { kind, labels, options, report, temperature, results }];
  });
  return JSON.stringify(Object.fromEntries(answers), rounded);
}
