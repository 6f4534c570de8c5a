// A run fills the cutting-plane solver's room only after many seconds, so this one has a core with little room.

import { expect, test, vi } from 'vitest';
import { settings } from '../conformance/conformance';
import { enumerate } from '../conformance/objective';
import { subjects } from '../conformance/subjects';
import { expectBrackets, fit, optimumOf, roundingOf } from '../support';

vi.mock('../../../build/core.wasm', async () => {
  const { default: asc } = await import('assemblyscript/asc');
  let binary = new Uint8Array();
  const { error, stderr } = await asc.main(
    [
      'test/train/solvers/few-planes-core.ts',
      '--outFile',
      'core.wasm',
      '--optimizeLevel',
      '0',
      '--shrinkLevel',
      '0',
    ],
    {
      writeFile: (_, contents) => {
        binary = contents as typeof binary;
      },
    },
  );
  if (error) throw new Error(`no core with few planes was made: ${error} ${stderr}`);
  return { default: () => new WebAssembly.Module(binary) };
});

const start = vi.fn();
vi.mock('../../../bindings/core', async (original) => {
  const { Core, ...rest } = await original<typeof import('../../../bindings/core')>();
  class FewPlanes extends Core {
    constructor() {
      super();
      const { startWithFewPlanes } = this.call as never as Record<string, () => void>;
      this.call = {
        ...this.call,
        startTraining: (_, ...values) => start.mockImplementation(startWithFewPlanes)(...values),
      };
    }
  }
  return { ...rest, Core: FewPlanes };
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
    expect(start).toHaveBeenCalled();
    expectBrackets(passes, value);
    expect(passes.slice(1).find(({ dual }, i) => dual < passes[i].dual - roundingOf(value))).toBeUndefined();
    expect(passes.at(-1).dual).toBeGreaterThan(0.98 * value);
  },
);
