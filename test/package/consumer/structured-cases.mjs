// Cases for the structures that are no sequences. `draw(n)` gives a seeded whole number below n.

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** A 6 × 6 picture, dark to the left of `border`. */
function picture({ grid }, border, noise = () => 0) {
  const truth = times(36, (cell) => Number(cell % 6 >= border));
  return { truth, input: { nodes: truth.map((value) => [value + noise()]), edges: grid(6, 6) } };
}

const NOUNS = ['dogs', 'cats', 'birds'];
const VERBS = ['see', 'chase'];

export function structuredCases(draws) {
  const pictures = (library, outputOf) => {
    const draw = draws(3);
    return times(8, () => {
      const { input, truth } = picture(library, 1 + draw(4), () => (draw(201) - 100) / 150);
      return { input, output: truth.map(outputOf) };
    });
  };
  const pair = { nodes: [[-1], [2]], edges: [] };
  const shade = (value) => (value === 1 ? 'light' : 'dark');
  const sentences = (outputOf) => () => {
    const draw = draws(4);
    return times(12, () => [NOUNS[draw(3)], VERBS[draw(2)], NOUNS[draw(3)]]).map((input) => ({
      input,
      output: outputOf(input),
    }));
  };
  const sentence = ['cats', 'see', 'dogs'];
  const heads = { heads: [2, 0, 2], labels: ['subject', 'root', 'object'] };
  const phrase = (label, ...children) => ({ label, children });
  const treeOf = ([subject, verb, object]) =>
    phrase('S', phrase('NP', subject), phrase('VP', verb, phrase('NP', object)));
  const candidates = (same) => ({
    pairs: times(4, (i) => [i >> 1, i & 1, { same: (i >> 1 === (i & 1)) === same }]),
  });

  return [
    ...[
      [{ inference: 'lp' }, {}],
      [{ associative: true }, { solver: 'min-max' }],
      [{ inference: 'loopy-bp' }, { learner: 'crf' }],
      [{}, { hiddenStates: 2 }],
    ].map(([shape, options]) => ({
      name: `graph ${JSON.stringify([shape, options])}`,
      structure: ({ graph }) => graph(shape),
      options: { maxPasses: 30, ...options },
      examples: (library) => pictures(library, shade),
      input: pair,
      expected: ['dark', 'light'],
    })),
    {
      name: 'graph with unknown labels',
      structure: ({ graph }) => graph(),
      options: { partial: true, hiddenTemperature: 0.1, maxPasses: 40 },
      examples: (library) => pictures(library, (value, cell) => (cell % 5 < 2 ? null : shade(value))),
      input: pair,
      expected: ['dark', 'light'],
    },
    ...['direct', 'mmqp'].map((learner) => ({
      name: `laplacian by ${learner}`,
      structure: ({ laplacian }) => laplacian(),
      options: { learner },
      examples: (library) => pictures(library, (value) => value),
      input: pair,
      summary: ([dark, light]) => dark < light,
      expected: true,
    })),
    {
      name: 'multilabel',
      structure: ({ multilabel }) => multilabel({ edges: 'all' }),
      options: { C: 1 },
      examples: () =>
        times(16, (i) => ['a', 'b', 'c'].filter((_, bit) => (i >> bit) & 1)).map((set) => ({
          input: set,
          output: set,
        })),
      input: ['a', 'c'],
      expected: ['a', 'c'],
    },
    ...[1, 2].map((order) => ({
      name: `dependency tree of order ${order}`,
      structure: ({ dependencyTree }) => dependencyTree({ order }),
      examples: sentences(() => heads),
      input: sentence,
      expected: heads,
    })),
    {
      name: 'grammar',
      structure: ({ grammar }) => grammar(),
      options: { learner: 'crf' },
      examples: sentences(treeOf),
      input: sentence,
      expected: treeOf(sentence),
    },
    {
      name: 'matching',
      structure: ({ matching }) => matching(),
      options: { C: 1 },
      examples: () => [
        {
          input: candidates(true),
          output: [
            [0, 0],
            [1, 1],
          ],
        },
      ],
      input: candidates(false),
      expected: [
        [0, 1],
        [1, 0],
      ],
    },
  ];
}
