import { InputError } from '../../../bindings/errors';
import { describeTuple, isWithin, mustBe } from '../../base/checks';
import { count, describe } from '../../base/values';

/** A user's edges, in their order. Self-links and repeated links are still among them. */
export interface EdgeList {
  readonly count: number;
  /** The first and second node of each edge. It may be the user's own array, so leave it as it is. */
  readonly ends: Uint32Array;
  /** The unchecked `Features` of each edge, if any edge of a list has some. */
  readonly features?: readonly unknown[];
}

function missingNode(edge: number, end: unknown, nodeCount: number): InputError {
  const nodes = nodeCount === 0 ? 'there are no nodes' : `nodes are numbered from 0 to ${nodeCount - 1}`;
  return new InputError(`edge ${edge} has the end ${describe(end)}, but ${nodes}`);
}

function readFlat(ends: Uint32Array | Int32Array, nodeCount: number): EdgeList {
  if (ends.length % 2 !== 0)
    throw new InputError(
      `flat edges hold two ends for each edge, but there are ${count(ends.length, 'number')}`,
    );
  for (let i = 0; i < ends.length; i++)
    if (ends[i] < 0 || ends[i] >= nodeCount) throw missingNode(i >> 1, ends[i], nodeCount);
  return { count: ends.length / 2, ends: new Uint32Array(ends.buffer, ends.byteOffset, ends.length) };
}

function readList(list: readonly unknown[], nodeCount: number): EdgeList {
  const ends = new Uint32Array(2 * list.length);
  let features: unknown[] | undefined;
  for (let index = 0; index < list.length; index++) {
    const edge = list[index];
    if (!Array.isArray(edge) || edge.length < 2 || edge.length > 3) {
      const found = describeTuple(edge, 'item');
      const hint = typeof edge === 'number' ? '; flat edges must be a Uint32Array' : '';
      throw new InputError(`an edge is [u, v] or [u, v, features], but edge ${index} ${found}${hint}`);
    }
    for (let side = 0; side < 2; side++) {
      if (!isWithin(edge[side], 0, nodeCount - 1)) throw missingNode(index, edge[side], nodeCount);
      ends[2 * index + side] = edge[side];
    }
    if (edge[2] === undefined || edge[2] === null) continue;
    if (typeof edge[2] !== 'object') {
      throw new InputError(
        `the features of edge ${index} must be a list of names, a vector or an object, not ${describe(edge[2])}; ` +
          `write [u, v, [${describe(edge[2])}]]`,
      );
    }
    features ??= new Array(list.length).fill(undefined);
    features[index] = edge[2];
  }
  return { count: list.length, ends, features };
}

const isFlat = (edges: unknown): edges is Uint32Array | Int32Array =>
  /^\[object (Uint|Int)32Array]$/.test(Object.prototype.toString.call(edges));

export function readEdgeList(edges: unknown, nodeCount: number): EdgeList {
  if (isFlat(edges)) return readFlat(edges, nodeCount);
  if (Array.isArray(edges)) return readList(edges, nodeCount);
  throw mustBe('edges', 'a list of [u, v, features?] or a Uint32Array', edges);
}

/** The ends of edges that have no features. `figure` names what a user may have put third, and where it belongs. */
export function readEnds(edges: unknown, nodeCount: number, figure: string): Uint32Array {
  const long = Array.isArray(edges)
    ? edges.findIndex((edge) => Array.isArray(edge) && edge.length !== 2)
    : -1;
  if (long >= 0)
    throw new InputError(`an edge is [u, v], with its ${figure}, but edge ${long} is not a pair`);
  return readEdgeList(edges, nodeCount).ends;
}
