// Compiles each entry file of the core to build/. Arguments go on to the compiler, as `--target profile` does.
import { mkdirSync } from 'node:fs';
import asc from 'assemblyscript/asc';

const MODULES = { full: 'build/core.wasm', predict: 'build/predict.wasm' };

mkdirSync('build', { recursive: true });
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
}
