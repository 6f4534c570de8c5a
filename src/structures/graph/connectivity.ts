import type { Connectivity } from '../contract';

/** Graphs are large from so many edges each, and few while each has so many edges for every graph there is. */
const LARGE_EDGES = 200;
const EDGES_PER_GRAPH = 20;

export const connectivityOf = (
  { graphs, edges }: { readonly graphs: number; readonly edges: number },
  labels: number,
  isAssociative: boolean,
): Connectivity => ({
  isMonolithic: edges / graphs >= Math.max(LARGE_EDGES, EDGES_PER_GRAPH * graphs),
  variables: edges * labels * (isAssociative ? 1 : labels),
});
