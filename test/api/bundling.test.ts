import { buildSync } from 'esbuild';
import { expect, test } from 'vitest';

const LARGE_KINDS = ['dependencyTree', 'grammar', 'graph', 'laplacian', 'matching'];

/** Which of those are defined in the bundle of a program that imports these names from the built package. */
function kindsBundledWith(names: string) {
  const { outputFiles } = buildSync({
    stdin: { contents: `export { ${names} } from './dist/index.js';`, resolveDir: process.cwd() },
    bundle: true,
    format: 'esm',
    write: false,
  });
  return LARGE_KINDS.filter((kind) => outputFiles[0].text.includes(`kind: "${kind}"`));
}

test('a program that trains a tagger bundles no parser, and one that loads any model bundles all', () => {
  expect(kindsBundledWith('crossValidate, evaluate, tagger, train')).toEqual([]);
  expect(kindsBundledWith('load')).toEqual(LARGE_KINDS);
});
