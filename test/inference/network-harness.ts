import asc from 'assemblyscript/asc';

/** `table` has a row for each label of `u`; in an associative network it has one row, of rewards. */
export interface Net {
  labels: number;
  nodes: number[][];
  edges: { u: number; v: number; table: number[][] }[];
  associative?: boolean;
}

type Method = 'forest' | 'junctionTree' | 'loopy' | 'cut';

export const entryOf = (net: Net, table: number[][], a: number, b: number) =>
  net.associative ? (a === b ? table[0][a] : 0) : table[a][b];

export const scoreOf = (net: Net, y: ArrayLike<number>) =>
  net.nodes.reduce((sum, row, node) => sum + row[y[node]], 0) +
  net.edges.reduce((sum, { u, v, table }) => sum + entryOf(net, table, y[u], y[v]), 0);

/** The best score, log Z, and the marginals of nodes and then edges, end to end. */
export function bruteForce(net: Net) {
  const outputs = Array.from({ length: net.labels ** net.nodes.length }, (_, code) =>
    net.nodes.map((_, node) => Math.floor(code / net.labels ** node) % net.labels),
  );
  const scores = outputs.map((y) => scoreOf(net, y));
  const best = scores.reduce((a, b) => Math.max(a, b));
  const logZ =
    best === -Infinity ? best : best + Math.log(scores.reduce((sum, s) => sum + Math.exp(s - best), 0));
  const nodes = net.nodes.map((row) => row.map(() => 0));
  const edges = net.edges.map(({ table }) => table.map((row) => row.map(() => 0)));
  outputs.forEach((y, i) => {
    const p = Math.exp(scores[i] - logZ);
    for (const [node, label] of y.entries()) nodes[node][label] += p;
    net.edges.forEach(({ u, v }, edge) => {
      if (!net.associative || y[u] === y[v]) edges[edge][net.associative ? 0 : y[u]][y[v]] += p;
    });
  });
  return { best, logZ, marginals: [...nodes.flat(), ...edges.flat(2)] };
}

/** Compiles test/inference/core/networks.ts, and gives a function that lays a network out in it. */
export async function compileNetworks() {
  let binary = new Uint8Array();
  const { error, stderr } = await asc.main(['--config', 'test/inference/core/asconfig.json'], {
    writeFile: (_, contents) => {
      binary = new Uint8Array(contents as Uint8Array);
    },
  });
  if (error) throw new Error(stderr.toString());
  const fail = () => {
    throw new Error('the network is too large');
  };
  const host = { outOfMemory: fail, refuse: fail };
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(binary), { host });
  const call = exports as Record<string, (...values: number[]) => number>;
  const floats = () => new Float32Array((exports.memory as WebAssembly.Memory).buffer);
  const ints = () => new Int32Array((exports.memory as WebAssembly.Memory).buffer);

  return (net: Net, spareWords = 0) => {
    const [n, m, stride] = [net.nodes.length, net.edges.length, (net.labels + 3) & ~3];
    const rows = [...net.nodes, ...net.edges.flatMap(({ table }) => table)];
    const size = rows.length * stride;
    const scores = call.reserve(2 * size + 4 * m + spareWords) / 4;
    const [results, ends] = [scores + size, scores + 2 * size];
    const [f, i] = [floats(), ints()];
    // Padding may hold anything.
    for (let at = 0; at < size; at++) f[scores + at] = [Number.NaN, Infinity, 1e9][at % 3];
    for (const [index, row] of rows.entries()) f.set(row, scores + index * stride);
    net.edges.forEach(({ u, v, table }, edge) => {
      const offset = (n + edge * table.length) * stride;
      i.set([u, v], ends + 2 * edge);
      i[ends + 2 * m + edge] = 4 * (scores + offset);
      i[ends + 3 * m + edge] = 4 * (results + offset);
    });
    call.open(n, m, net.labels, Number(net.associative ?? false), 4 * scores, 4 * ends, 4 * (ends + 2 * m));
    return {
      call,
      floats,
      spare: ends + 4 * m,
      max(method: Method) {
        const score = call[`${method}Max`]();
        return { score, labelling: ints().slice(call.labels() / 4, call.labels() / 4 + n) };
      },
      sum(method: Method) {
        floats().fill(0, results, results + size);
        const logZ = call[`${method}Sum`](4 * results, 4 * (ends + 3 * m));
        const padded = Array.from(floats().subarray(results, results + size));
        const marginals = padded.filter((_, at) => at % stride < net.labels);
        return {
          logZ,
          marginals,
          hasCleanPadding: padded.every((p, at) => at % stride < net.labels || p === 0),
        };
      },
      polytope() {
        call.describe();
        const [partStarts, parts, rowStarts, columns, coefficients, bounds] = [0, 1, 2, 3, 4, 5].map(
          (index) => {
            const start = call.list(index, 0) / 4;
            return Array.from((index < 4 ? ints() : floats()).subarray(start, start + call.list(index, 1)));
          },
        );
        return {
          gains: partStarts
            .slice(1)
            .map((end, v) => parts.slice(partStarts[v], end).reduce((sum, part) => sum + floats()[part], 0)),
          rows: bounds.map((bound, row) => ({
            bound,
            terms: columns
              .slice(rowStarts[row], rowStarts[row + 1])
              .map((column, k) => [column, coefficients[rowStarts[row] + k]]),
          })),
        };
      },
    };
  };
}
