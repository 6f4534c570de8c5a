import { graph, type Progress, type Report, train } from 'maxmargin';
import type { Picture } from '../images/picture';
import type { Context } from '../worker/messages';
import { UNMARKED } from './marks';
import { pixelGraph, subgraph } from './pixel-graph';

/** Each mask has `OBJECT` or `BACKGROUND` for every pixel. */
export interface Cut {
  readonly withEdges: Int32Array;
  readonly pixelsAlone: Int32Array;
  readonly report: Report;
}

const LABELS = ['background', 'object'] as const;
/** C multiplies a sum over pixels, so this is C times their number. */
const TOTAL_C = 1000;

/** Trains an associative M3N on the scribbled pixels, and labels the others by one minimum cut. */
export async function cutOut(
  { picture, marks }: { picture: Picture; marks: Int8Array },
  { signal, report }: Context<Progress>,
): Promise<Cut> {
  const whole = pixelGraph(picture);
  const scribbled = [...marks.keys()].filter((pixel) => marks[pixel] !== UNMARKED);
  const model = await train(
    graph({ labels: LABELS, associative: true, bias: false }),
    [{ input: subgraph(whole, scribbled), output: Int32Array.from(scribbled, (pixel) => marks[pixel]) }],
    // With this many columns the default is min-max, which is far slower here. The features have chosen sizes.
    { solver: 'cutting-plane', scale: false, C: TOTAL_C / scribbled.length, signal, onProgress: report },
  );
  const allowed = Array.from(marks, (mark) => (mark === UNMARKED ? null : LABELS[mark]));
  return {
    withEdges: model.predict(whole, { allowed, as: 'indices' }),
    pixelsAlone: model.predict({ nodes: whole.nodes, edges: [] }, { allowed, as: 'indices' }),
    report: model.report as Report,
  };
}
