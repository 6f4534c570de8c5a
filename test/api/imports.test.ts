// `npm run lint` keeps imports going one way, by the overrides in biome.json. This shows that they bite.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';

const config = JSON.parse(readFileSync('biome.json', 'utf8'));

/** Lints a tree in which each file has one import, and gives the files that break a rule on imports. */
function refusedAmong(imports: Record<string, string>) {
  const folder = mkdtempSync(join(tmpdir(), 'maxmargin-imports-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, 'biome.json'), JSON.stringify({ ...config, vcs: undefined }));
  for (const [file, specifier] of Object.entries(imports)) {
    mkdirSync(dirname(join(folder, file)), { recursive: true });
    writeFileSync(join(folder, file), `import { a } from '${specifier}';\n\nexport const b = a;\n`);
  }
  const flags = ['lint', '--reporter=github', '--max-diagnostics=none'];
  const { stdout } = spawnSync(resolve('node_modules/.bin/biome'), flags, { cwd: folder, encoding: 'utf8' });
  const complaints = stdout.matchAll(/(?:noRestrictedImports|noNodejsModules|noImportCycles),file=([^,]+)/g);
  return new Set(Array.from(complaints, ([, path]) => path.replace(/^.*maxmargin-imports-\w+\//, '')));
}

test('a wrong import fails the lint, and a right one does not', () => {
  const wrong = {
    'bindings/up.ts': '../src/structures/values',
    'src/index.ts': './cli/report/page',
    'src/structures/graph/up.ts': '../../model/model',
    'src/structures/node.ts': 'node:fs',
    'src/model/up.ts': '../learners/train',
    'src/base/executor.ts': '../parallel/tasks',
    'src/learners/up.ts': '../parallel/wire',
    'src/learners/aside.ts': '../formats/csv',
    'src/formats/main.ts': '../index',
    'src/formats/node.ts': 'zlib',
    'src/inference/up.ts': '../learners/train',
    'src/inference/node.ts': 'node:os',
    'src/parallel/up.ts': './threads/pool',
    'src/parallel/threads/up.ts': '../bullmq/store',
    'src/parallel/bullmq/up.ts': '../../cli/terminal',
    'src/cli/hen.ts': './egg',
    'src/cli/egg.ts': './hen',
    'assembly/numeric/up.ts': '../features/store',
    'assembly/inference/lp/structure.ts': '../../structures/structure',
    'assembly/inference/solver.ts': '../solvers/solver',
    'assembly/features/up.ts': '../structures/chain',
    'assembly/structures/graph/solver.ts': '../../solvers/smo',
    'assembly/solvers/concrete.ts': '../structures/chain',
    'assembly/latent/concrete.ts': '../structures/graph/graph',
    'bench/suites/inside.ts': '../../src/analysis/model',
    'examples/inside.ts': '../dist/index.js',
    'playground/inside.ts': '../bindings/core',
  };
  const right = {
    'src/cli/down.ts': '../parallel/threads/index',
    'src/parallel/threads/node.ts': 'node:os',
    'src/model/down.ts': '../structures/table',
    'assembly/solvers/abstract.ts': '../structures/structure',
    'playground/by-name.ts': 'maxmargin/formats',
  };
  expect(refusedAmong({ ...wrong, ...right })).toEqual(new Set(Object.keys(wrong)));
});

test('every folder but the topmost has a rule', () => {
  const ruled = config.overrides
    .filter(({ linter }) => linter?.rules.style?.noRestrictedImports)
    .flatMap(({ includes }) => includes);
  const folders = ['assembly', 'src'].flatMap((root) =>
    readdirSync(root, { withFileTypes: true })
      .filter((entry) => entry.isDirectory())
      .map(({ name }) => `${root}/${name}`),
  );
  const free = folders.filter((folder) => !ruled.includes(`${folder}/**`));
  expect(free.sort()).toEqual(['assembly/api', 'assembly/test', 'src/cli']);
});
