import { describe, expect, test } from 'vitest';
import { grid } from '../../../src/structures/graph/grid';
import { readEdges } from '../../../src/structures/shared/graph-input';

describe('grid', () => {
  test('lists edges a direction at a time', () => {
    expect([...grid(2, 2, { neighbours: 8 })]).toEqual([0, 1, 2, 3, 0, 2, 1, 3, 0, 3, 1, 2]);
  });

  test.each([
    [5, 3, 4],
    [5, 3, 8],
    [1, 4, 8],
    [4, 1, 4],
    [1, 1, 8],
    [0, 3, 4],
  ] as const)('%i × %i joins each cell to its %i neighbours once', (width, height, neighbours) => {
    const expected: string[] = [];
    for (let u = 0; u < width * height; u++) {
      for (let v = u + 1; v < width * height; v++) {
        const [dx, dy] = [Math.abs((u % width) - (v % width)), Math.floor(v / width) - Math.floor(u / width)];
        if ((neighbours === 4 ? dx + dy : Math.max(dx, dy)) === 1) expected.push(`${u} ${v}`);
      }
    }
    const ends = grid(width, height, { neighbours });
    const found = Array.from({ length: ends.length / 2 }, (_, i) => `${ends[2 * i]} ${ends[2 * i + 1]}`);
    expect(found.sort()).toEqual(expected.sort());
  });

  test('refuses what is no grid', () => {
    expect(() => grid(2.5, 2)).toThrow('width of a grid');
    expect(() => grid(2, 2, { neighbours: 6 as 4 })).toThrow('4 or 8');
    expect(() => grid(2, 2, { neighbors: 8 } as object)).toThrow("did you mean 'neighbours'");
    expect(() => grid(1e5, 1e5)).toThrow('limited');
  });
});

const read = (edges: unknown, edgeFeatures: unknown, nodeCount: number) =>
  readEdges({ edges, edgeFeatures }, nodeCount);

describe('readEdges', () => {
  test('gives both forms the same ends', () => {
    const list = read(
      [
        [0, 2],
        [1, 1, ['loop']],
      ],
      undefined,
      3,
    );
    expect(list.ends).toEqual(read(Uint32Array.of(0, 2, 1, 1), undefined, 3).ends);
    expect(list.features).toEqual([undefined, ['loop']]);
  });

  test.each([
    [
      [
        [0, 1],
        [1, 3],
      ],
      undefined,
      'edge 1 has the end 3, but nodes are numbered from 0 to 2',
    ],
    [[[0, '1']], undefined, 'edge 0 has the end "1"'],
    [Int32Array.of(0, 1, -1, 2), undefined, 'edge 1 has the end -1'],
    [Uint32Array.of(0, 1, 2), undefined, 'two ends for each edge'],
    [[0, 1], undefined, 'flat edges must be a Uint32Array'],
    [[[0, 1, 0.5]], undefined, 'write [u, v, [0.5]]'],
    [undefined, undefined, 'edges must be a list'],
    [[[0, 1, ['a']]], { data: [1], columns: 1 }, 'not in both'],
    [[[0, 1]], { data: [1, 2], columns: 1 }, '1 edge but edgeFeatures has 2 rows'],
    [[[0, 1]], { data: [1, 2, 3], columns: 2 }, 'do not fill rows'],
    [[[0, 1]], { data: [1, Number.NaN], columns: 2 }, 'column 1 of edge 0 in edgeFeatures'],
  ])('refuses %j with %j', (edges, edgeFeatures, message) => {
    expect(() => read(edges, edgeFeatures, 3)).toThrow(message);
  });
});
