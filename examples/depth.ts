// From a stereo pair to a picture of depth. It trains on a few scenes, predicts another, and writes four panels:
// the left view, the truth, what the nodes alone estimate, and the result.
//
//   npm run build && npx tsx examples/depth.ts [depth.png]
//
// With MAXMARGIN_DATA it uses Middlebury's scenes, and otherwise rendered ones.
import { writeFileSync } from 'node:fs';
import { evaluate, laplacian, train } from 'maxmargin';
import { PNG } from 'pngjs';
import { madeUpScene } from '../bench/data/depth/made-up';
import { scene2006 } from '../bench/data/depth/scenes';
import { STEP, stereoExample } from '../bench/data/depth/stereo';
import { hasData } from '../bench/data/sets';

const [scene, ...others] = hasData('depth')
  ? ['Baby3', 'Bowling2', 'Cloth3', 'Lampshade1', 'Rocks1', 'Wood1'].map(scene2006)
  : [0, 1, 2, 3].map(madeUpScene);

console.log(`Training on ${others.map(({ name }) => name).join(', ')}`);
const model = await train(laplacian(), others.map(stereoExample));

const { input, output, width, height } = stereoExample(scene);
const withoutEdges = { nodes: input.nodes, edges: [] };
for (const [name, graph] of Object.entries({ 'nodes alone': withoutEdges, 'with edges': input })) {
  const { mae } = evaluate(model, [{ input: graph, output }]);
  console.log(`${scene.name}, ${name}: a mean error of ${mae.toFixed(2)} pixels of disparity`);
}

// Nearer is brighter, and black is unknown.
const nearest = scene.disparity.reduce((most, disparity) => Math.max(most, disparity));
const grey =
  (values: readonly (number | null)[]) =>
  (x: number, y: number): number[] => {
    const value = values[Math.floor(y / STEP) * width + Math.floor(x / STEP)] ?? 0;
    return new Array(3).fill(255 * Math.min(1, Math.max(0, value / nearest)));
  };
const view = (x: number, y: number): Uint8Array =>
  scene.left.subarray(4 * (y * scene.width + x), 4 * (y * scene.width + x) + 3);
const panels = [view, grey(output), grey(model.predict(withoutEdges)), grey(model.predict(input))];

const picture = new PNG({ width: panels.length * STEP * width, height: STEP * height });
picture.data.fill(255);
for (let y = 0; y < picture.height; y++) {
  for (let x = 0; x < picture.width; x++) {
    const panel = panels[Math.floor(x / (STEP * width))];
    picture.data.set(panel(x % (STEP * width), y), 4 * (y * picture.width + x));
  }
}
const path = process.argv[2] ?? 'depth.png';
writeFileSync(path, PNG.sync.write(picture));
console.log(`Wrote ${path}: the left view, the truth, the nodes alone, and the result`);
