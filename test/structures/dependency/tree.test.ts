import { describe, expect, expectTypeOf, test } from 'vitest';
import { calibrate, crossValidate, dependencyTree, evaluate, load, prune, train } from '../../../src/index';
import { readModelFile, writeModelFile } from '../../../src/model/file/container';
import { definitionOf } from '../../../src/structures/kinds';
import { isProjective, isTree } from '../../inference/all-trees';
import { logSumExp, sum } from '../../train/conformance/objective';
import { failureOf, times } from '../support';
import { allOutputs, parsed, randomTrees, treebank, withoutLabels } from './support';

const model = await train(dependencyTree(), treebank, { C: 10 });
const unseen = parsed('The/DET/2/det fox/NOUN/3/nsubj hears/VERB/0/root a/DET/5/det mouse/NOUN/3/obj');

describe('a trained parser', () => {
  test('parses new words, before and after saving', () => {
    expect(model.predict(unseen.input)).toEqual(unseen.output);
    expect(load(model.save(), 'dependencyTree').predict(unseen.input)).toEqual(unseen.output);
    expect(model).toMatchObject({
      labels: ['det', 'nsubj', 'obj', 'root'],
      columns: 2,
      report: { replaced: 0 },
    });
    expect(model.predict([])).toEqual({ heads: [], labels: [] });
  });

  test('works on any words alone, without relations, and around empty sentences', async () => {
    const examples = [
      { input: [], output: { heads: [] } },
      { input: ['__proto__', '😀', '\ud800', ''], output: { heads: [2, 0, 4, 2] } },
      { input: [], output: { heads: [] } },
      { input: ['', 'a\nb'], output: { heads: [0, 1] } },
    ];
    const bare = load((await train(dependencyTree(), examples, { C: 10 })).save(), 'dependencyTree');
    expect(examples.map(({ input }) => bare.predict(input))).toEqual(examples.map(({ output }) => output));
    expect(bare.labels).toEqual([]);
  });

  test('keeps the relation of the root for the root', () => {
    const outputs = model.nBest(unseen.input.slice(0, 3), Infinity).map(({ output }) => output);
    expect(outputs).toHaveLength(9 * 3 ** 2);
    for (const { heads, labels } of outputs)
      expect(labels.map((l) => l === 'root')).toEqual(heads.map((h) => h === 0));
  });

  test('explains its score in readable names', () => {
    const records = model.explain(unseen.input);
    expect(sum(records.map(({ contribution }) => contribution))).toBeCloseTo(
      model.score(unseen.input, unseen.output),
      4,
    );
    expect(records).toContainEqual(
      expect.objectContaining({
        position: 1,
        head: 3,
        attribute: 'head.c1=VERB dependent.c1=NOUN left distance=1',
      }),
    );
    expect(records).toContainEqual(
      expect.objectContaining({ position: 0, label: 'det', attribute: 'dependent.c1=DET left' }),
    );
    const names = Array.from(model.weights(), ({ attribute }) => attribute);
    expect(names).toContain('head.c1=VERB between.c1=DET dependent.c1=NOUN right');
    expect(names).toContain('head.word=(root) dependent.word=barks right');
  });

  test('is measured by UAS and LAS, leaving out pinned words', () => {
    const output = { heads: [2, 3, 0, 3, 3], labels: ['det', 'obj', 'root', 'det', 'obj'] };
    const result = evaluate(model, [{ input: unseen.input, output }, unseen]);
    expect(result).toMatchObject({
      examples: 2,
      tokens: 10,
      uas: 0.9,
      las: 0.8,
      accuracy: 0.8,
      f1: 0.8,
      sequenceAccuracy: 0.5,
    });
    expect(result.perLabel[0]).toMatchObject({ label: 'det', support: 4, predicted: 4, correct: 3 });
    expect(evaluate(model, [{ ...unseen, allowed: [2, null, [0], null, [3, 2]] }]).tokens).toBe(3);
  });

  test('can be pruned, calibrated, adapted and cross-validated', async () => {
    const small = prune(model, { threshold: 0.05 });
    expect(small.save().length).toBeLessThan(model.save().length);
    expect(small.predict(treebank[1].input)).toEqual(treebank[1].output);
    expect(calibrate(model, [unseen]).probability(unseen.input, unseen.output)).toBeGreaterThan(0.01);
    const news = parsed('Run/VERB/0/root fast/ADV/1/advmod');
    const adapted = await train(dependencyTree(), [news], { adapt: model, C: 10 });
    expect([news, unseen].map(({ input }) => adapted.predict(input))).toEqual([news.output, unseen.output]);
    const { best } = await crossValidate(dependencyTree(), [...treebank, ...treebank], {
      folds: 2,
      metric: 'uas',
    });
    expect(best.mean).toBeGreaterThan(0.7);
  });

  test('leaves out rare attributes, unseen pairs and examples of weight 0', async () => {
    const weightsWith = async (options, examples = treebank) => [
      ...(await train(dependencyTree(), examples, options)).weights(),
    ];
    const [all, common, seen] = await Promise.all(
      [{}, { minCount: 2 }, { pairs: 'seen' }].map((o) => weightsWith(o)),
    );
    const mentions = (weights, word) =>
      weights.some(({ attribute }) => attribute.includes(`dependent.word=${word} `));
    expect([mentions(all, 'seeds'), mentions(common, 'seeds'), mentions(common, 'the')]).toEqual([
      true,
      false,
      true,
    ]);
    const labelsOfDet = (weights) =>
      weights.filter((w) => w.attribute === 'dependent.c1=DET left').map((w) => w.label);
    expect([labelsOfDet(all).length, labelsOfDet(seen)]).toEqual([4, ['det']]);
    const wrong = { ...parsed('The/DET/0/obj dog/NOUN/1/det'), weight: 0 };
    expect(await weightsWith({}, [...treebank, wrong])).toEqual(all);
  });

  test('has types that follow from its options', async () => {
    const typed = await train(dependencyTree({ labels: ['det', 'nsubj', 'obj', 'root'] }), treebank);
    expectTypeOf(typed.predict([]).labels).toEqualTypeOf<('det' | 'nsubj' | 'obj' | 'root')[] | undefined>();
    expect(typed.labels).toHaveLength(4);
  });
});

describe.each([false, true])('queries against enumeration, projective: %s', (projective) => {
  const labels = ['x', 'y'];
  const training = train(dependencyTree({ projective }), randomTrees(1, [4, 3, 4, 2, 4, 4], labels), {
    learner: 'crf',
  });
  const input = ['a', 'c', 'b', 'a'];

  test.each([undefined, [null, [0, 1, 4], null, 3]])('under %j', async (...choices) => {
    const allowed = choices.length === 4 ? choices : undefined;
    const crf = await training;
    const scored = allOutputs(4, labels, projective)
      .filter(({ heads }) => heads.every((head, i) => [allowed?.[i] ?? head].flat().includes(head)))
      .map((output) => ({ output, score: crf.score(input, output) }))
      .sort((a, b) => b.score - a.score);
    const logZ = logSumExp(scored.map(({ score }) => score));
    const share = (holds) =>
      sum(scored.map(({ output, score }) => (holds(output) ? Math.exp(score - logZ) : 0)));
    const ranked = crf.nBest(input, Infinity, { allowed });
    expect(new Set(ranked.map(({ output }) => JSON.stringify(output))).size).toBe(scored.length);
    const errors = ranked.flatMap(({ output, score }, i) => [
      score - scored[i].score,
      score - crf.score(input, output),
    ]);
    expect(Math.max(...errors.map(Math.abs))).toBeLessThan(1e-5);
    expect(crf.predict(input, { allowed })).toEqual(scored[0].output);
    const marginals = crf.marginals(input, { allowed });
    for (let i = 0; i < 4; i++) {
      for (let head = 0; head <= 4; head++)
        expect(marginals.heads[i][head]).toBeCloseTo(
          share((o) => o.heads[i] === head),
          5,
        );
      expect(marginals.labels[i].y).toBeCloseTo(
        share((o) => o.labels[i] === 'y'),
        5,
      );
    }
    const known = { heads: [[2, 3], null, null, null], labels: [null, 'x', null, null] };
    expect(crf.probability(input, known, { allowed })).toBeCloseTo(
      share((o) => [2, 3].includes(o.heads[0]) && o.labels[1] === 'x'),
      5,
    );
  });
});

describe('a true tree that is not feasible', () => {
  const input = ['a', 'b', 'c', 'd'];

  test('has its crossing arc lifted under projective training', async () => {
    const example = { input, output: { heads: [2, 0, 2, 1] } };
    const lifted = await train(dependencyTree({ projective: true }), [example], { C: 100 });
    expect(isProjective(example.output.heads)).toBe(false);
    expect(lifted.report).toMatchObject({ replaced: 1, stop: 'converged' });
    expect(lifted.predict(input).heads).toEqual([2, 0, 2, 2]);
    expect(evaluate(lifted, [example]).uas).toBe(0.75);
    expect((await train(dependencyTree(), [example], { C: 100 })).predict(input)).toEqual(example.output);
  });

  test('has its further roots hung from the first', async () => {
    const joined = await train(dependencyTree(), [{ input, output: { heads: [2, 0, 4, 0] } }], { C: 100 });
    expect([joined.report.replaced, joined.predict(input).heads]).toEqual([1, [2, 0, 4, 2]]);
  });
});

describe('bad input', () => {
  const [first] = treebank;
  const withOutput = (output) => () => train(dependencyTree(), [first, { input: first.input, output }]);
  const { labels } = first.output;

  test.each([
    [withOutput({ heads: [2, 1, 0], labels }), /^example 1, position 0: the heads form a cycle, 1 → 2 → 1/],
    [withOutput({ heads: [0, 2, 1], labels }), /^example 1, position 1: word 2 is its own head/],
    [
      withOutput({ heads: [2, 4, 0], labels }),
      /^example 1, position 1: a head must be .* from 1 to 3, not 4/,
    ],
    [withOutput({ heads: [2, '3', 0], labels }), /not "3"/],
    [withOutput({ heads: [2, 0], labels }), /3 words but heads has 2 items/],
    [withOutput({ heads: [2, 3, 0] }), /has no labels/],
    [withOutput({ heads: [2, 3, 0], label: labels }), /the key "label"/],
    [withOutput([2, 3, 0]), /must be { heads, labels\? }/],
    [() => train(dependencyTree(), [...withoutLabels([first]), first]), /training began without/],
    [() => train(dependencyTree({ labels: ['det'] }), [first]), /position 1: the label "nsubj"/],
    [() => train(dependencyTree(), treebank, { kernel: { kind: 'rbf' } }), /cannot do kernel/],
    [() => train(dependencyTree(), treebank, { costs: { det: 2 } }), /cannot do costs/],
    [() => model.predict(['word']), /position 0: this token has 1 column, but training began with 2/],
    [() => model.predict([{ text: 'a', columns: ['b'], features: [1] }]), /give them as columns/],
    [() => model.predict('a b'), /must be an array/],
    [() => model.predict(first.input, { allowed: [0, 0, null] }), /no output/],
    [
      () => model.predict(times(1001, () => ['a', 'b'])),
      /starts "a a a.*" has 1001 words and the limit is 1000/,
    ],
    [
      () =>
        model.nBest(
          times(300, () => ['a', 'b']),
          100,
        ),
      /at most 38 trees/,
    ],
    [() => evaluate(model, withoutLabels([first])), /the outputs have no labels/],
  ])('is refused %#', async (work, message) => {
    expect((await failureOf(work)).message).toMatch(message);
    expect(model.predict(unseen.input)).toEqual(unseen.output);
  });

  test('a sentence at the limit is parsed', () => {
    expect(isTree(model.predict(times(200, () => unseen.input).flat()).heads)).toBe(true);
  });

  test.each([
    (details) => ({ ...details, version: 2 }),
    (details) => ({ ...details, rootRelations: ['none'] }),
    (details) => ({ ...details, features: { ...details.features, fields: ['c1'] } }),
    (details) => JSON.parse(JSON.stringify(details).replaceAll('c1', 'c2')),
    (details) => JSON.parse(JSON.stringify(details).replace('d-2.', 'd-9.')),
    () => undefined,
  ])('damaged details are refused %#', async (change) => {
    const { header, sections } = readModelFile(model.save(), definitionOf);
    const schema = { ...header.schema, details: change(header.schema.details) };
    const failure = await failureOf(() => load(writeModelFile({ header: { ...header, schema }, sections })));
    expect(failure.message).toMatch(/arc features/);
  });
});
