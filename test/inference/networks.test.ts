import loadHighs from 'highs';
import { beforeAll, describe, expect, it } from 'vitest';
import { draws } from '../structures/support';
import { bruteForce, compileNetworks, type Net, scoreOf } from './network-harness';

let open: Awaited<ReturnType<typeof compileNetworks>>;
beforeAll(async () => {
  open = await compileNetworks();
}, 120_000);

interface Shape {
  forest?: boolean;
  associative?: boolean;
  labels?: number;
  forbids?: number;
  scale?: number;
}

/** With isolated nodes, and with repeated edges in both directions. */
function randomNet(seed: number, shape: Shape = {}): Net {
  const { uniform, below } = draws(7919 * seed);
  const {
    labels = [1, 2, 2, 2, 3, 3, 4, 5, 9][seed % 9],
    associative = seed % 4 === 0,
    forbids = 0,
    scale = 2,
  } = shape;
  const n = below([0, 7, 10, 7, 6, 5, 5, 5, 5, 4][labels]) + Math.sign(seed);
  const score = () => (uniform() < forbids ? -Infinity : Math.fround(scale * (2 * uniform() - 1)));
  const row = (value: () => number) => Array.from({ length: labels }, value);
  const table = () =>
    associative ? [row(() => Math.fround(scale * uniform()))] : row(() => 0).map(() => row(score));
  const names = Array.from({ length: n }, (_, node) => [uniform(), node]).sort((a, b) => a[0] - b[0]);
  const density = uniform();
  const edges: Net['edges'] = [];
  for (let a = 1; a < n; a++) {
    const others = shape.forest ? [below(a)] : Array.from({ length: a }, (_, b) => b);
    for (const b of others.filter(() => uniform() < (shape.forest ? 0.85 : density))) {
      do {
        const [u, v] = uniform() < 0.5 ? [a, b] : [b, a];
        edges.splice(below(edges.length + 1), 0, { u: names[u][1], v: names[v][1], table: table() });
      } while (uniform() < 0.2);
    }
  }
  return { labels, associative, nodes: names.map(() => row(score)), edges };
}

function gridNet(width: number, height: number, labels: number, value: () => number): Net {
  const row = () => Array.from({ length: labels }, value);
  const nodes = Array.from({ length: width * height }, row);
  const edges = nodes.flatMap((_, u) =>
    [(u + 1) % width === 0 ? Infinity : u + 1, u + width]
      .filter((v) => v < nodes.length)
      .map((v) => ({ u, v, table: row().map(row) })),
  );
  return { labels, nodes, edges };
}

const farthest = (a: number[], b: number[]) =>
  a.reduce((most, x, i) => Math.max(most, Math.abs(x - b[i])), 0);

function expectClose(actual: number, expected: number, tolerance: number) {
  if (expected === -Infinity) expect(actual).toBe(expected);
  else expect(Math.abs(actual - expected)).toBeLessThan(tolerance);
}

describe.each([
  ['forest', true],
  ['junctionTree', false],
  ['loopy', true],
] as const)('%s', (method, forest) => {
  const planned = (net: Net) => {
    const run = open(net);
    expect(method === 'junctionTree' ? run.call.planJunctionTree(1e7) : run.call.planForest()).toBe(1);
    return run;
  };

  it.each([0, 0.25])('equals brute force with a share of %d forbidden', (forbids) => {
    for (let seed = 0; seed < 150; seed++) {
      const net = randomNet(seed, { forest, forbids });
      const [run, truth] = [planned(net), bruteForce(net)];
      if (method !== 'loopy') {
        const { score, labelling } = run.max(method);
        expectClose(score, truth.best, 1e-4);
        expectClose(scoreOf(net, labelling), truth.best, 1e-4);
      }
      const { logZ, marginals, hasCleanPadding } = run.sum(method);
      expectClose(logZ, truth.logZ, 1e-4);
      if (logZ === -Infinity) continue;
      expect(farthest(marginals, truth.marginals)).toBeLessThan(1e-4);
      expect(hasCleanPadding).toBe(true);
    }
  });

  it('is stable at scores of a million', () => {
    for (let seed = 1; seed < 50; seed++) {
      const net = randomNet(seed, { forest, scale: 1e6 });
      const [{ logZ, marginals }, truth] = [planned(net).sum(method), bruteForce(net)];
      expectClose(logZ, truth.logZ, 4);
      expect(farthest(marginals, truth.marginals)).toBeLessThan(1e-4);
    }
  });
});

it('finds no forest in a cycle', () => {
  expect(open(gridNet(2, 2, 2, () => 0)).call.planForest()).toBe(0);
});

it('walks a long path and a large star, the forest and the junction tree alike', () => {
  const path = gridNet(40_000, 1, 2, draws(1).uniform);
  for (const net of [path, { ...path, edges: path.edges.map((edge) => ({ ...edge, u: 0 })) }]) {
    const run = open(net);
    run.call.planForest();
    const [best, { logZ }] = [run.max('forest').score, run.sum('forest')];
    expect([run.call.planJunctionTree(1e6), run.call.width()]).toEqual([1, 1]);
    expectClose(run.max('junctionTree').score, best, 0.01);
    expectClose(run.sum('junctionTree').logZ, logZ, 0.1);
  }
});

describe('the junction tree', () => {
  it('finds the width of a strip, and gives up on a wide grid', () => {
    const strip = open(gridNet(50, 3, 2, () => 0)).call;
    expect([strip.planJunctionTree(1e6), strip.width()]).toEqual([1, 3]);
    expect(strip.planJunctionTree(100)).toBe(0);
    const wide = open(gridNet(140, 140, 2, () => 0)).call;
    expect(wide.planJunctionTree(1 << 24)).toBe(0);
    expect(wide.width()).toBeGreaterThan(15);
  });

  it('has a polytope whose optimum is the best score, and repairs any point into it', async () => {
    const highs = await loadHighs();
    for (let seed = 1; seed < 25; seed++) {
      const net = randomNet(seed, { labels: 2 + (seed % 2) });
      const run = open(net, 10_000);
      run.call.planJunctionTree(10_000);
      const { gains, rows } = run.polytope();
      const sum = (terms: number[][]) =>
        terms.map(([v, c]) => `${c < 0 ? '-' : '+'} ${Math.abs(c).toFixed(9)} z${v}`).join(' ');
      const constraints = rows.map(({ terms, bound }) => `${sum(terms)} = ${bound}`).join('\n');
      const lp = highs.solve(`Maximize\n${sum([...gains.entries()])}\nSubject To\n${constraints}\nEnd`);
      expectClose(lp.ObjectiveValue, bruteForce(net).best, 1e-4);

      const { uniform } = draws(seed);
      const repair = (point: number[]) => {
        run.floats().set(point, run.spare);
        run.call.repair(4 * run.spare);
        return Array.from(run.floats().subarray(run.spare, run.spare + gains.length));
      };
      const z = repair(gains.map(() => Math.max(0, 2 * uniform() - 1)));
      for (const { terms, bound } of rows)
        expectClose(
          terms.reduce((total, [v, c]) => total + c * z[v], 0),
          bound,
          1e-5,
        );
      expect(farthest(repair(z), z)).toBeLessThan(1e-5);
    }
  });
});

describe('loopy belief propagation on a grid', () => {
  const { uniform } = draws(3);
  const net = gridNet(5, 5, 3, () => Math.fround(2 * uniform() - 1));

  it('comes close to the junction tree, and restarts warm', () => {
    const run = open(net);
    run.call.planJunctionTree(1e6);
    const [loopy, exact] = [run.sum('loopy'), run.sum('junctionTree')];
    expect(run.call.sweeps()).toBeGreaterThan(3);
    expectClose(loopy.logZ, exact.logZ, 0.05);
    expect(farthest(loopy.marginals, exact.marginals)).toBeLessThan(0.02);
    expectClose(run.sum('loopy').logZ, loopy.logZ, 1e-4);
    expect(run.call.sweeps()).toBe(1);
  });

  it('has its beliefs as the gradient of its log Z', () => {
    const { marginals } = open(net).sum('loopy');
    const rows = [...net.nodes, ...net.edges.flatMap(({ table }) => table)];
    for (let index = 0; index < marginals.length; index += 17) {
      const [row, column, step] = [rows[Math.floor(index / 3)], index % 3, 1 / 32];
      const [up, down] = [step, -step].map((change) => {
        row[column] += change;
        const { logZ } = open(net).sum('loopy');
        row[column] -= change;
        return logZ;
      });
      expectClose((up - down) / (2 * step), marginals[index], 3e-4);
    }
  });
});

describe('graph cuts', () => {
  it('are exact for up to two labels', () => {
    for (let seed = 0; seed < 300; seed++) {
      const net = randomNet(seed, {
        associative: true,
        labels: seed % 10 ? 2 : 1,
        forbids: seed % 2 ? 0.15 : 0,
      });
      expectClose(open(net).max('cut').score, bruteForce(net).best, 1e-5);
    }
  });

  it('leave no expansion that would gain', () => {
    for (let seed = 1; seed < 100; seed++) {
      const net = randomNet(seed, { associative: true, labels: 3 + (seed % 3), forbids: 0.1 });
      const { score, labelling } = open(net).max('cut');
      if (score === -Infinity) {
        expect(bruteForce(net).best).toBe(score);
        continue;
      }
      expectClose(scoreOf(net, labelling), score, 1e-5);
      let best = -Infinity;
      for (let label = 0; label < net.labels; label++)
        for (let set = 0; set < 2 ** labelling.length; set++)
          best = Math.max(
            best,
            scoreOf(
              net,
              labelling.map((own, node) => ((set >> node) & 1 ? label : own)),
            ),
          );
      expectClose(best, score, 1e-5);
    }
  });
});
