import { readFileSync } from 'node:fs';
import { beforeAll, describe, expect, test } from 'vitest';
import { importCrfsuite } from '../../src/formats/import/crfsuite';
import { load } from '../../src/index';
import { CHUNKS, workspace } from './run';

const { write, read, run, succeed } = workspace();

describe('inspect', () => {
  beforeAll(() => {
    write('a.txt', CHUNKS);
    succeed('train a.txt -o model.bin');
  });

  test("--json has each label's largest weights, and the transitions", () => {
    const model = load(read('model.bin'));
    const { labels, options, report } = model;
    const all = [...model.weights()].sort((a, b) => Math.abs(b.weight) - Math.abs(a.weight));
    expect(JSON.parse(succeed('inspect model.bin --top 2 --json'))).toEqual({
      ...{ kind: 'tagger', labels, options, report },
      size: { bytes: read('model.bin').length, weights: all.length, supportVectors: null },
      transitions: all.filter(({ previous }) => previous).slice(0, 8),
      attributes: labels.flatMap((label) =>
        all.filter((one) => one.label === label && !one.previous).slice(0, 2),
      ),
    });
  });

  test('prints tables', () => {
    const stdout = succeed('inspect model.bin');
    expect(stdout).toMatch(
      /^tagger with 4 labels and [\d,]+ non-zero weights, in [\d,]+ bytes\nconverged after/,
    );
    for (const row of [
      /^learner +m3n$/m,
      /^B-NP +I-NP +B +\d\.\d{4}$/m,
      /^I-NP +(caseless:)?U\S+ +-?\d\.\d{4}$/m,
    ]) {
      expect(stdout).toMatch(row);
    }
  });

  test('counts the support vectors of a kernel model', () => {
    write('a.libsvm', '1 1:1\n2 1:-1\n');
    succeed('train a.libsvm --kernel.kind rbf -o kernel.bin');
    expect(succeed('inspect kernel.bin')).toMatch(/^multiclass with 2 labels and 2 support vectors/);
  });
});

describe('import', () => {
  // "café" is a Y and anything else an X.
  const CRFPP =
    'version: 100\ncost-factor: 1\nmaxid: 4\nxsize: 1\n\nX\nY\n\nU0:%x[0,0]\nU1\n\n0 U0:café\n2 U1\n\n0\n2\n1\n0\n';

  test('converts a CRFsuite model, whatever its name', () => {
    const bytes = readFileSync(new URL('../formats/import/fixtures/orders.crfsuite', import.meta.url));
    write('theirs.txt', bytes);
    expect(succeed('import theirs.txt -o ours.bin')).toMatch(/^ours.bin: chain with \d+ labels/);
    expect(new Uint8Array(read('ours.bin'))).toEqual(importCrfsuite(bytes).save());
    expect(succeed('inspect ours.bin')).toContain('imported');
  });

  test('converts a CRF++ model, which reads data with columns that it does not use', () => {
    write('theirs', Buffer.from(CRFPP, 'latin1'));
    expect(run('import theirs -o ours.bin').stderr).toMatch(/theirs, line 12: .*--encoding/);
    succeed('import theirs --encoding latin1 -o ours.bin');
    expect(succeed('predict ours.bin', 'a DT X\ncafé NN Y\n')).toBe('a DT X X\ncafé NN Y Y\n');
    expect(JSON.parse(succeed('eval ours.bin - --json', 'a DT X\ncafé NN Y\n')).accuracy).toBe(1);
  });

  test.each([
    ['d\0\0\0', /bad: this is neither .*crf_learn -t/],
    ['MXMG', /bad: the model file is truncated/],
    ['lCRF', /^error: bad: /],
    [CRFPP.slice(0, 70), /^error: bad[:,] /],
  ])('refuses %j and keeps the old file', (content, message) => {
    write('bad', content);
    write('kept.bin', 'MXMG old');
    expect(run('import bad -o kept.bin')).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(message),
    });
    expect(read('kept.bin').toString()).toBe('MXMG old');
  });
});
