// Prints, as JSON, what each phase up to a first prediction takes, for the model named by the argument. It is
// plain JavaScript, because a loader of TypeScript would warm the engine and take part in the import.
import { readFileSync } from 'node:fs';

/** @type {{ name: string, milliseconds: number, pages: number }[]} */
const phases = [];

/**
 * @template Value
 * @param {string} name
 * @param {() => Value | Promise<Value>} work
 * @returns {Promise<Value>}
 */
async function phase(name, work) {
  const [faults, start] = [process.resourceUsage().minorPageFault, performance.now()];
  const value = await work();
  const milliseconds = performance.now() - start;
  phases.push({ name, milliseconds, pages: process.resourceUsage().minorPageFault - faults });
  return value;
}

const sentence = JSON.parse(process.argv[3]);
const { load } = await phase('import', () => import('maxmargin'));
const bytes = await phase('read the file', () => readFileSync(process.argv[2]));
const model = await phase('`load`', () => load(bytes, 'tagger'));
const output = await phase('first `predict`', () => model.predict(sentence));

// For scale: the operating system's part, which is to hand over as many new pages.
const pages = phases.reduce((sum, { pages }) => sum + pages, 0);
await phase('writing to as many new pages', () => new Uint8Array(4096 * pages).fill(1));
console.log(JSON.stringify({ phases, output }));
