import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { BaseCore } from '../../bindings/base-core';
import { Core } from '../../bindings/core';

const compiled = new WebAssembly.Module(readFileSync('build/predict.wasm'));

test('the full core has every function of the one that only predicts', () => {
  const names = Object.keys(new BaseCore(compiled).call);
  expect(Object.keys(new Core().call)).toEqual(expect.arrayContaining(names));
  expect(names).not.toContain('startTraining');
});

test.each([
  ['predict.wasm', () => new BaseCore(compiled)],
  ['core.wasm', () => new Core()],
])('%s sums over the outputs that constraints leave', (_, newCore) => {
  const core = newCore();
  core.call.setIndependentLabels(3);
  // A site without the constant and without attributes, so every set scores 0.
  core.packet.ints([0, 0]);
  core.send().addSites(0, 1);
  core.call.addLabelAbsences();
  core.call.endExample(1, 1);
  core.call.scoreExample(true);
  // Any label is allowed, 0 is forbidden and 2 is required.
  core.packet.ints([-1, 1, 0, 1, 2]);
  core.send().constrain();
  expect(core.call.marginals(1, false)).toBeCloseTo(Math.log(2), 6);
  expect([...core.floats().subarray(0, 3)]).toEqual([0, 0.5, 1]);
});
