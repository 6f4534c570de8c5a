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
