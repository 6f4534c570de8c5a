// The predict half of a kind answers for a released model without its train half.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Core } from '../../bindings/core';
import { readModelFile } from '../../src/model/file/container';
import { Session } from '../../src/model/session';
import { dependencyTreePredictor } from '../../src/structures/dependency/predict';
import { grammarPredictor } from '../../src/structures/grammar/predict';
import { graphPredictor } from '../../src/structures/graph/predict';
import { matchingPredictor } from '../../src/structures/matching/predict';

const read = (name) => readFileSync(new URL(`../model/released/${name}`, import.meta.url));

for (const predictor of [dependencyTreePredictor, grammarPredictor, graphPredictor, matchingPredictor]) {
  const answers = JSON.parse(read(`${predictor.kind}-answers.json`).toString());
  test.each(Object.entries(answers))('%s', (name, { input, best }) => {
    const { header, sections } = readModelFile(read(name), () => predictor);
    expect(new Session(new Core(), header, sections).predict(input, undefined)).toEqual(best[0].output);
  });
}
