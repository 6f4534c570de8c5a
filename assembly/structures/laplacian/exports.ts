// Laplacian CRFs. All numbers in these packets and results are f64, but for counts and the ends of edges.

import { answer, packet, setResult } from '../../io';
import { Doubles } from '../../numeric/vector';
import { Cholesky } from './cholesky';
import { addGram, addTransposed, multiply } from './dense';
import { Design, Image } from './image';
import { ImageTerm } from './image-term';
import { InteriorPoint } from './interior-point';
import { TotalVariation } from './total-variation';

export { EdgeMode } from './interior-point';

/** Made on first use, so that other structures do not pay for it. */
class Workspace {
  readonly denoiser: TotalVariation = new TotalVariation();
  readonly program: InteriorPoint = new InteriorPoint();
  readonly metric: Cholesky = new Cholesky();
  readonly parameters: Doubles = new Doubles();
  readonly estimates: Doubles = new Doubles();
  readonly perEdge: Doubles = new Doubles();
  readonly perNode: Doubles = new Doubles();
  readonly result: Doubles = new Doubles();
}

let made: Workspace | null = null;

function workspace(): Workspace {
  if (made == null) made = new Workspace();
  return changetype<Workspace>(made);
}

function imageAt(index: i32): Image {
  return workspace().program.terms[index].image;
}

/** Reads a weight for each column, and sets `target` to what they give each row. */
function applyWeights(design: Design, target: Doubles): void {
  const weights = workspace().parameters.zeros(design.stride);
  memory.copy(weights, packet.take(2 * design.columns), 8 * design.columns);
  multiply(target.resize(design.rows), design.at(0), design.rows, design.stride, weights);
}

/** Reads values, the ends and weights of edges, and if `hasSlopes` each node's up and down. */
export function beginDenoising(nodeCount: i32, edgeCount: i32, hasSlopes: bool): void {
  const values = packet.take(2 * nodeCount);
  const ends = packet.take(2 * edgeCount);
  const weights = packet.take(2 * edgeCount);
  const slopes = hasSlopes ? packet.take(4 * nodeCount) : 0;
  workspace().denoiser.begin(nodeCount, values, slopes, edgeCount, ends, weights);
}

/** Once it returns true, the result is the node whose value each node takes, as i32. */
export function resumeDenoising(deadline: f64): bool {
  const denoiser = workspace().denoiser;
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
  const terms = workspace().program.terms;
  if (index == terms.length) terms.push(new ImageTerm(new Image()));
  const image = imageAt(index);
  image.nodes.read(packet, nodeCount, nodeColumns);
  image.truth.copyOf(packet.take(2 * nodeCount), nodeCount);
  image.ends.copyOf(packet.take(2 * edgeCount), 2 * edgeCount);
  image.edges.read(packet, edgeCount, edgeColumns);
}

/** Reads θ. The result is Xθ. */
export function estimateImage(index: i32): void {
  applyWeights(imageAt(index).nodes, workspace().estimates);
  answer<f64>(workspace().estimates);
}

/** Reads θ and β, and starts on the image's MAP, which `resumeDenoising` finds. */
export function beginImageMap(index: i32): void {
  const image = imageAt(index);
  const space = workspace();
  applyWeights(image.nodes, space.estimates);
  applyWeights(image.edges, space.perEdge);
  space.denoiser.begin(
    image.nodes.rows,
    space.estimates.data,
    0,
    image.edges.rows,
    image.ends.data,
    space.perEdge.data,
  );
}

/**
 * For the MAP y just found, with a = Xθ, the result is |y − y*|₁; |y* − a|₁ − |y − a|₁; y; the gradient of the
 * first by θ; and φ(y) − φ(y*), where φ(y) = Σ F_uv·|y_u − y_v|.
 */
export function measureImageMap(index: i32): void {
  const image = imageAt(index);
  const nodes = image.nodes;
  const edges = image.edges;
  const space = workspace();
  const a = space.estimates;
  const result = space.result;
  const votes = space.perNode;
  result.zeros(2 + nodes.rows + nodes.stride + edges.stride);
  votes.zeros(nodes.rows);
  for (let u = 0; u < nodes.rows; u++) {
    const anchor = space.denoiser.anchors[u];
    const error = a[anchor] - image.truth[u];
    result[0] += abs(error);
    result[1] += abs(image.truth[u] - a[u]) - abs(a[anchor] - a[u]);
    result[2 + u] = a[anchor];
    votes[anchor] += <f64>(<i32>(error > 0) - <i32>(error < 0));
  }
  const gradient = 2 + nodes.rows;
  addTransposed(result.at(gradient), nodes.at(0), nodes.rows, nodes.stride, votes.data);
  image.compareSteps(result.at(2), space.perEdge.data);
  addTransposed(
    result.at(gradient + nodes.columns),
    edges.at(0),
    edges.rows,
    edges.stride,
    space.perEdge.data,
  );
  result.length = gradient + nodes.columns + edges.columns;
  answer<f64>(result);
}

/** Starts on the program over the first `imageCount` images; `InteriorPoint.begin` says what it reads. */
export function beginProgram(imageCount: i32, mode: i32, rho: f64, largestCost: f64, tolerance: f64): void {
  workspace().program.begin(packet, imageCount, mode, rho, largestCost, tolerance);
}

/** Once it returns true, the result is that of `InteriorPoint.writeResult`. */
export function resumeProgram(deadline: f64): bool {
  const space = workspace();
  if (!space.program.resume(deadline)) return false;
  space.program.writeResult(space.result);
  answer<f64>(space.result);
  return true;
}

/** Adds some rows of an image to the sum X′X. */
export function addToMetric(index: i32, start: i32, count: i32): void {
  const nodes = imageAt(index).nodes;
  const metric = workspace().metric;
  if (metric.size == 0) metric.clear(nodes.stride);
  addGram(metric.matrix.data, nodes.stride, nodes.at(start), count, nodes.stride, 0);
}

/** Ends that sum with `ridge` on its diagonal. */
export function closeMetric(ridge: f64): void {
  const metric = workspace().metric;
  for (let j = 0; j < metric.size; j++) metric.add(j, j, ridge);
  metric.factor();
}

/** Reads `count` numbers. The result is the metric's inverse times them. */
export function divideByMetric(count: i32): void {
  const space = workspace();
  memory.copy(space.result.zeros(space.metric.size), packet.take(2 * count), 8 * count);
  space.metric.solve(space.result);
  setResult(space.result.data, 8 * count);
}
