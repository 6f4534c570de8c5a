// Compiles each entry file of the core to build/. Arguments go on to the compiler, as `--target profile` does.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import asc from 'assemblyscript/asc';
import { orderFunctions } from './function-order.js';

const MODULES = { full: 'build/core.wasm', predict: 'build/predict.wasm' };

mkdirSync('build', { recursive: true });
const structures = readdirSync('assembly/structures')
  .map((name) => `assembly/structures/${name}/exports`)
  .filter((path) => existsSync(`${path}.ts`));
writeFileSync('build/structures.ts', structures.map((path) => `export * from '../${path}';\n`).join(''));

for (const [entry, outFile] of Object.entries(MODULES)) {
  const options = [
    '--outFile',
    outFile,
    '--transform',
    './scripts/core-exports.js',
    ...process.argv.slice(2),
  ];
  const { error } = await asc.main([`assembly/entries/${entry}.ts`, ...options], { stderr: process.stderr });
  if (error) process.exit(1);
  writeFileSync(outFile, orderFunctions(readFileSync(outFile)));
}
