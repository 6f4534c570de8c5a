import { cases } from './cases.mjs';
import { callAll, formatCases, inferenceCases } from './entry-cases.mjs';
// Written by runtimes.test.ts, since not every runtime can read files.
import * as files from './files.mjs';

async function sha256(bytes) {
  const digest = new Uint8Array(await crypto.subtle.digest('SHA-256', bytes));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, '0')).join('');
}

/** Trains, predicts, saves and loads each case with the entry points as a runtime imported them. Returns JSON. */
export async function runCases(library, formats, inference) {
  checkSharedErrors(library, formats, inference);
  const results = {
    formats: callAll(formats, formatCases, files),
    inference: callAll(inference, inferenceCases),
  };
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

/** Throws unless errors from the other entry points belong to the class that `maxmargin` exports. */
function checkSharedErrors(library, formats, inference) {
  for (const read of [formats.readJsonl, inference.readUai]) {
    try {
      Array.from(read('{'));
    } catch (error) {
      if (error instanceof library.InputError) continue;
      throw error;
    }
    throw new Error('a broken file was accepted');
  }
}
