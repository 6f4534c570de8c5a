// Learns to cut horses out of photographs, and writes horses.png: a row each of photographs, of pixels judged alone,
// and of pixels judged together. Usage: npx tsx examples/horses.ts FOLDER, where FOLDER holds images/ and masks/.
import { writeFileSync } from 'node:fs';
import { evaluate, graph, grid, train } from 'maxmargin';
import { PNG } from 'pngjs';
import { edgeFeatures, pixelFeatures, readHorse } from './horse-features';

const CELL = 120;
const SHOWN = 8;

const folder = process.argv[2];
if (folder === undefined)
  throw new Error('Name the folder of the Weizmann horses, with images/ and masks/ in it.');

const horses = (first: number, count: number): ReturnType<typeof readHorse>[] =>
  Array.from({ length: count }, (_, index) => readHorse(folder, first + index));
const [training, heldOut] = [horses(1, 40), horses(279, 49)];

const picture = new PNG({ width: SHOWN * CELL, height: 3 * CELL });
picture.data.fill(255);

function draw(image: PNG, column: number, row: number, isHorse?: Int32Array): void {
  for (let at = 0; at < image.width * image.height; at++) {
    const [x, y] = [column * CELL + (at % image.width), row * CELL + Math.floor(at / image.width)];
    const colour = isHorse?.[at] === 0 ? [170, 215, 255] : image.data.subarray(4 * at, 4 * at + 3);
    picture.data.set(colour, 4 * (y * picture.width + x));
  }
}

for (const hasEdges of [false, true]) {
  const toExample = ({ image, mask }: (typeof training)[number]) => {
    const edges = hasEdges ? grid(image.width, image.height) : new Uint32Array(0);
    return {
      input: { nodes: pixelFeatures(image), edges, edgeFeatures: edgeFeatures(image, edges) },
      output: mask,
    };
  };
  const structure = graph({ labels: ['ground', 'horse'], associative: true });
  const model = await train(structure, training.map(toExample), { C: 0.001, tolerance: 0.03 });
  const tests = heldOut.map(toExample);
  const { accuracy } = evaluate(model, tests);
  console.log(
    `${hasEdges ? 'With' : 'Without'} edges: ${(100 * accuracy).toFixed(1)}% of held-out pixels are right`,
  );
  for (const [column, { image }] of heldOut.slice(0, SHOWN).entries()) {
    draw(image, column, 0);
    draw(image, column, hasEdges ? 2 : 1, model.predict(tests[column].input, { as: 'indices' }));
  }
}

writeFileSync('horses.png', PNG.sync.write(picture));
console.log('Wrote horses.png');
