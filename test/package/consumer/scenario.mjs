import { cases } from './cases.mjs';

async function sha256(bytes) {
  const digest = new Uint8Array(await crypto.subtle.digest('SHA-256', bytes));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, '0')).join('');
}

/** Trains, predicts, saves and loads each case with the library as a runtime imported it. Returns JSON. */
export async function runCases(library) {
  const results = {};
  for (const { name, structure, examples, options, input } of cases) {
    const model = await library.train(structure(library), examples(library), options);
    const bytes = model.save();
    results[name] = {
      prediction: model.predict(input),
      afterLoading: library.load(bytes).predict(input),
      sha256: await sha256(bytes),
    };
  }
  return JSON.stringify(results);
}

/** Throws unless an error from `maxmargin/formats` belongs to the class that `maxmargin` exports. */
export function checkSharedErrors(library, formats) {
  try {
    Array.from(formats.readJsonl('{'));
  } catch (error) {
    if (error instanceof library.InputError) return;
    throw error;
  }
  throw new Error('a broken line of JSON was accepted');
}
