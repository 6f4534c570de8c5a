// Laplacian CRFs. All numbers in these packets and results are f64, but for counts and the ends of edges.

import { answer, figures, packet, setResult } from '../../io';
import { Doubles } from '../../numeric/vector';
import { Cholesky } from './cholesky';
import { addGram, addTransposed, multiply } from './dense';
import { Design, Image } from './image';
import { ImageTerm } from './image-term';
import { InteriorPoint } from './interior-point';
import { TotalVariation } from './total-variation';

const denoiser = new TotalVariation();
const program = new InteriorPoint();
const metric = new Cholesky();
const parameters = new Doubles();
const estimates = new Doubles();
const perEdge = new Doubles();
const perNode = new Doubles();

function imageAt(index: i32): Image {
  return program.terms[index].image;
}

/** Reads a weight for each column, and sets `target` to what they give each row. */
function applyWeights(design: Design, target: Doubles): void {
  const weights = parameters.zeros(design.stride);
  memory.copy(weights, packet.take(2 * design.columns), 8 * design.columns);
  multiply(target.resize(design.rows), design.at(0), design.rows, design.stride, weights);
}

/** Reads values, the ends and weights of edges, and if `hasSlopes` each node's up and down. */
export function beginDenoising(nodeCount: i32, edgeCount: i32, hasSlopes: bool): void {
  const values = packet.take(2 * nodeCount);
  const ends = packet.take(2 * edgeCount);
  const weights = packet.take(2 * edgeCount);
  const slopes = hasSlopes ? packet.take(4 * nodeCount) : 0;
  denoiser.begin(nodeCount, values, slopes, edgeCount, ends, weights);
}

/** Once it returns true, the result is the node whose value each node takes, as i32. */
export function resumeDenoising(deadline: f64): bool {
  answer<i32>(denoiser.anchors);
  return denoiser.resume(deadline);
}

/** Reads X, the truth, the ends of edges and F. `index` is that of an image to replace, or the next. */
export function setImage(
  index: i32,
  nodeCount: i32,
  nodeColumns: i32,
  edgeCount: i32,
  edgeColumns: i32,
): void {
  const terms = program.terms;
  if (index == terms.length) terms.push(new ImageTerm(new Image()));
  const image = imageAt(index);
  image.nodes.read(packet, nodeCount, nodeColumns);
  image.truth.copyOf(packet.take(2 * nodeCount), nodeCount);
  image.ends.copyOf(packet.take(2 * edgeCount), 2 * edgeCount);
  image.edges.read(packet, edgeCount, edgeColumns);
}

/** Reads θ. The result is Xθ. */
export function estimateImage(index: i32): void {
  applyWeights(imageAt(index).nodes, estimates);
  answer<f64>(estimates);
}

/** Reads θ and β, and starts on the image's MAP, which `resumeDenoising` finds. */
export function beginImageMap(index: i32): void {
  const image = imageAt(index);
  applyWeights(image.nodes, estimates);
  applyWeights(image.edges, perEdge);
  denoiser.begin(image.nodes.rows, estimates.data, 0, image.edges.rows, image.ends.data, perEdge.data);
}

/**
 * For the MAP y just found, with a = Xθ, the result is |y − y*|₁; |y* − a|₁ − |y − a|₁; y; the gradient of the
 * first by θ; and φ(y) − φ(y*), where φ(y) = Σ F_uv·|y_u − y_v|.
 */
export function measureImageMap(index: i32): void {
  const image = imageAt(index);
  const nodes = image.nodes;
  const edges = image.edges;
  const a = estimates;
  const votes = perNode;
  figures.zeros(2 + nodes.rows + nodes.stride + edges.stride);
  votes.zeros(nodes.rows);
  for (let u = 0; u < nodes.rows; u++) {
    const anchor = denoiser.anchors[u];
    const error = a[anchor] - image.truth[u];
    figures[0] += abs(error);
    figures[1] += abs(image.truth[u] - a[u]) - abs(a[anchor] - a[u]);
    figures[2 + u] = a[anchor];
    votes[anchor] += <f64>(<i32>(error > 0) - <i32>(error < 0));
  }
  const gradient = 2 + nodes.rows;
  addTransposed(figures.at(gradient), nodes.at(0), nodes.rows, nodes.stride, votes.data);
  image.compareSteps(figures.at(2), perEdge.data);
  addTransposed(figures.at(gradient + nodes.columns), edges.at(0), edges.rows, edges.stride, perEdge.data);
  figures.length = gradient + nodes.columns + edges.columns;
  answer<f64>(figures);
}

/** Starts on the program over the first `count` images; `InteriorPoint.begin` says what it reads. */
export function beginProgram(
  count: i32,
  learnsEdges: bool,
  rho: f64,
  largestCost: f64,
  tolerance: f64,
): void {
  program.begin(packet, count, learnsEdges, rho, largestCost, tolerance);
}

/** Once it returns true, the result is that of `InteriorPoint.writeResult`. */
export function resumeProgram(deadline: f64): bool {
  if (!program.resume(deadline)) return false;
  program.writeResult(figures);
  answer<f64>(figures);
  return true;
}

/** Adds some rows of an image to the sum X′X. */
export function addToMetric(index: i32, start: i32, count: i32): void {
  const nodes = imageAt(index).nodes;
  if (metric.size == 0) metric.clear(nodes.stride);
  addGram(metric.matrix.data, nodes.stride, nodes.at(start), count, nodes.stride, 0);
}

/** Ends that sum with `ridge` on its diagonal. */
export function closeMetric(ridge: f64): void {
  for (let j = 0; j < metric.size; j++) metric.add(j, j, ridge);
  metric.factor();
}

/** Reads `count` numbers. The result is the metric's inverse times them. */
export function divideByMetric(count: i32): void {
  memory.copy(figures.zeros(metric.size), packet.take(2 * count), 8 * count);
  metric.solve(figures);
  setResult(figures.data, 8 * count);
}
