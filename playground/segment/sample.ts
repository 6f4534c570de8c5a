// A fish among weeds, drawn here, with so much grain that no pixel can be trusted alone.
import { drawn } from '../images/canvas';
import { normal, randomNumbers } from '../images/random';
import { BACKGROUND, type Board, noMarks, OBJECT, paint } from './marks';

const [WIDTH, HEIGHT] = [256, 192];
const GRAIN = 16;

const BODY = 'M42 96 C62 54 132 46 176 88 L218 60 C208 84 208 108 218 132 L176 104 C132 144 62 138 42 96Z';
const FINS = 'M88 66 C100 34 134 34 154 74Z M98 124 C104 152 128 154 140 120Z';
const STRIPES = 'M82 30 C94 80 94 112 82 160 M128 30 C138 80 138 112 128 160 M172 70 L172 122';
const SAND = 'M0 170 C50 154 90 180 140 170 S220 156 256 166 V192 H0Z';
const WEEDS = 'M18 180 C2 140 36 122 16 70 M34 180 C44 160 26 146 38 128 M238 180 C222 140 254 110 236 44';

function drawScene(context: OffscreenCanvasRenderingContext2D): void {
  const fill = (path: string, style: string | CanvasGradient): void => {
    context.fillStyle = style;
    context.fill(new Path2D(path));
  };
  const stroke = (path: string, strokeStyle: string, lineWidth: number): void => {
    Object.assign(context, { strokeStyle, lineWidth, lineCap: 'round' });
    context.stroke(new Path2D(path));
  };
  const water = context.createLinearGradient(0, 0, 0, HEIGHT);
  water.addColorStop(0, '#8fd0e0');
  water.addColorStop(1, '#1f5f94');
  fill(`M0 0 H${WIDTH} V${HEIGHT} H0Z`, water);
  stroke(WEEDS, '#2f8560', 8);
  fill(SAND, '#cdb083');
  stroke('M36 62 h0.1 M46 42 h0.1 M38 24 h0.1', '#c4e6ee', 7);
  fill(FINS, '#d9602a');
  fill(BODY, '#f08a3a');
  context.clip(new Path2D(BODY));
  stroke(STRIPES, '#f2dfc0', 12);
  stroke('M64 88 h0.1', '#3a2a28', 7);
}

/** Each path is x, y, x, y and so on. */
const STROKES = [
  { mark: OBJECT, path: [58, 102, 90, 98, 130, 102, 160, 96, 196, 96] },
  { mark: BACKGROUND, path: [70, 18, 26, 40, 16, 110, 30, 160, 70, 180, 150, 180] },
  { mark: BACKGROUND, path: [180, 24, 226, 36, 240, 100, 226, 152] },
];

export function sample(): Board {
  const picture = drawn(WIDTH, HEIGHT, drawScene);
  const random = randomNumbers(1);
  for (let at = 0; at < picture.data.length; at++) if (at % 4 < 3) picture.data[at] += GRAIN * normal(random);
  const marks = noMarks(WIDTH, HEIGHT);
  for (const { mark, path } of STROKES)
    for (let at = 2; at < path.length; at += 2)
      paint(marks, [path[at - 2], path[at - 1]], [path[at], path[at + 1]], mark);
  return { picture, marks };
}
