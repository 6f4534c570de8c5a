// `npm run lint` keeps imports going one way, by the overrides in biome.json. This shows that they bite.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';

const config = JSON.parse(readFileSync('biome.json', 'utf8'));

/** The folders in the order in which they may import each other. */
const LAYERS = {
  src: 'cli formats parallel train analysis model structures inference text base'.split(' '),
  assembly: 'entries train analysis structures predict features inference formats numeric'.split(' '),
};

/** Lints a tree in which each file has one import, of a type by default, and gives the files that break a rule on imports. */
function refusedAmong(imports: Record<string, string>, modifier = 'type') {
  const folder = mkdtempSync(join(tmpdir(), 'maxmargin-imports-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, 'biome.json'), JSON.stringify({ ...config, vcs: undefined }));
  for (const [file, specifier] of Object.entries(imports)) {
    mkdirSync(dirname(join(folder, file)), { recursive: true });
    writeFileSync(
      join(folder, file),
      `import ${modifier} { A } from '${specifier}';\n\nexport type B = A;\n`,
    );
  }
  const flags = ['lint', '--reporter=github', '--max-diagnostics=none'];
  const { stdout } = spawnSync(resolve('node_modules/.bin/biome'), flags, { cwd: folder, encoding: 'utf8' });
  const complaints = stdout.matchAll(/(?:noRestrictedImports|noNodejsModules|noImportCycles),file=([^,]+)/g);
  return new Set(Array.from(complaints, ([, path]) => path.replace(/^.*maxmargin-imports-\w+\//, '')));
}

test.each(Object.entries(LAYERS))('imports in %s go down its list of folders', (root, layers) => {
  const folders = readdirSync(root, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  expect(folders.map(({ name }) => name).sort()).toEqual(layers.toSorted());
  const [up, down] = [{}, {}];
  for (const [i, upper] of layers.entries()) {
    for (const lower of layers.slice(i + 1)) {
      up[`${root}/${lower}/inner/${upper}.ts`] = `../../${upper}/structure`;
      down[`${root}/${upper}/${lower}-user.ts`] = `../${lower}/structure`;
    }
  }
  expect(refusedAmong({ ...up, ...down })).toEqual(new Set(Object.keys(up)));
});

test('the other wrong imports fail the lint, and their right neighbours do not', () => {
  const wrong = {
    'src/cli/hen.ts': './egg',
    'src/cli/egg.ts': './hen',
    'bindings/up.ts': '../src/base/values',
    'src/index.ts': './parallel/tasks',
    'src/formats/main.ts': '../index',
    'src/parallel/threads/up.ts': '../bullmq/store',
    'src/predict.ts': './structures/chain/train',
    'src/model/list.ts': '../structures/kinds',
    'src/structures/graph/predict.ts': './train',
    'src/structures/chain/predict.ts': '../../model/session',
    'assembly/entries/predict.ts': '../train/trainer',
    'assembly/structures/chain/decoder.ts': '../structure',
    'assembly/train/solvers/concrete.ts': '../../structures/chain/chain',
    'bench/suites/inside.ts': '../../src/model/session',
    'examples/inside.ts': '../dist/index.js',
    'playground/inside.ts': '../bindings/core',
  };
  const right = {
    'src/structures/tagger/train.ts': './predict',
    'src/structures/laplacian/own.ts': './train/options',
    'assembly/structures/chain/chain.ts': './decoder',
    'playground/by-name.ts': 'maxmargin/formats',
  };
  expect(refusedAmong({ ...wrong, ...right })).toEqual(new Set(Object.keys(wrong)));
});

test("only the command line and the executors use Node's modules", () => {
  const users = ['bindings', 'src/formats', 'src/base', 'src/cli', 'src/parallel'].map((at) => `${at}/os.ts`);
  const imports = Object.fromEntries(users.map((file) => [file, 'node:os']));
  expect(refusedAmong(imports, '')).toEqual(new Set(users.slice(0, 3)));
});
