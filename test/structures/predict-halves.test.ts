// The predict half of a kind answers for a released model without its train half.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Core } from '../../bindings/core';
import { load } from '../../src/index';
import { placeFile } from '../../src/model/file/frame';
import { openInPlace } from '../../src/model/session';
import { dependencyTreePredictor } from '../../src/structures/dependency/predict';
import { grammarPredictor } from '../../src/structures/grammar/predict';
import { graphPredictor } from '../../src/structures/graph/predict';
import { matchingPredictor } from '../../src/structures/matching/predict';

const read = (name) => readFileSync(new URL(`../model/released/${name}`, import.meta.url));

for (const predictor of [dependencyTreePredictor, grammarPredictor, graphPredictor, matchingPredictor]) {
  const answers = JSON.parse(read(`${predictor.kind}-answers.json`).toString());
  test.each(Object.entries(answers))('%s', (name, { input, best }) => {
    const core = new Core();
    const header = placeFile(load(read(name)).save(), core, () => predictor);
    expect(openInPlace(core, header).predict(input, undefined)).toEqual(best[0].output);
  });
}
