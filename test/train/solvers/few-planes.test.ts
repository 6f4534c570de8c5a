// A run fills the cutting-plane solver's room only after many seconds, so this one has a core with little room.

import { existsSync, readFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { settings } from '../conformance/conformance';
import { enumerate } from '../conformance/objective';
import { subjects } from '../conformance/subjects';
import { expectBrackets, fit, optimumOf, roundingOf } from '../support';

vi.mock('../../../bindings/wasm/embedded', async () => {
  const { default: asc } = await import('assemblyscript/asc');
  let binary = new Uint8Array();
  let isSmall = false;
  const { error, stderr } = await asc.main(['--optimizeLevel', '0', '--shrinkLevel', '0'], {
    readFile: (name) =>
      existsSync(name)
        ? readFileSync(name, 'utf8').replace(/const MAX_PLANES = \d+/, () => {
            isSmall = true;
            return 'const MAX_PLANES = 6';
          })
        : null,
    writeFile: (_, contents) => {
      binary = contents as typeof binary;
    },
  });
  if (error || !isSmall) throw new Error(`no core with few planes was made: ${error} ${stderr}`);
  return { compile: () => new WebAssembly.Module(binary) };
});

test.each(['hinge, L2', 'hinge, Laplace'])(
  'merging planes keeps the dual a rising bound: %s',
  async (name) => {
    const { options, objective } = settings[name];
    const { value } = optimumOf(enumerate(subjects.chain), objective);
    const { passes } = await fit(subjects.chain, {
      ...options,
      solver: 'cutting-plane',
      tolerance: 0,
      maxPasses: 1000,
    });
    expectBrackets(passes, value);
    expect(passes.slice(1).find(({ dual }, i) => dual < passes[i].dual - roundingOf(value))).toBeUndefined();
    expect(passes.at(-1).dual).toBeGreaterThan(0.98 * value);
  },
);
