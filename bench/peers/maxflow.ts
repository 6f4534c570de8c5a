import { fromRoot, scratchPath, writeScratch } from '../harness/paths';
import { run } from '../harness/run';

export interface Graph {
  source: Float64Array;
  sink: Float64Array;
  edges: Uint32Array;
  capacities: Float64Array;
}

/** Builds the driver for this processor and returns its path. */
export function compile(): string {
  const program = scratchPath('maxflow_cut');
  const source = fromRoot('bench/peers/maxflow_cut.cpp');
  run(
    [
      'c++',
      '-std=c++17',
      '-O3',
      '-march=native',
      '-I/usr/include/maxflow-3.0',
      source,
      '-o',
      program,
      '-lmaxflow',
    ],
    'This needs a C++ compiler and libmaxflow. On Debian: apt install g++ libmaxflow-dev',
  );
  return program;
}

/** The CPU time of each run covers building the graph, the flow and reading the cut. */
export function cut(program: string, graph: Graph, runs: number): { flow: number; seconds: number[] } {
  const { source, sink, edges, capacities } = graph;
  const lists = [Int32Array.of(source.length, capacities.length), edges, source, sink, capacities];
  const file = writeScratch('maxflow.bin', Buffer.concat(lists.map(({ buffer }) => new Uint8Array(buffer))));
  return JSON.parse(run([program, file, String(runs)]));
}
