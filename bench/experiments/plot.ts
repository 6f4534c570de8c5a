import { mkdirSync, writeFileSync } from 'node:fs';
import { parse, View } from 'vega';
import { type Config, compile, type TopLevelSpec } from 'vega-lite';
import { fromRoot } from '../harness/paths';
import { tell } from '../harness/report';

/** Okabe and Ito's colours, which colour-blind readers can tell apart. */
const COLOURS = ['#0072b2', '#e69f00', '#009e73', '#d55e00', '#cc79a7', '#56b4e9', '#000000'];

const STYLE: Config = {
  background: 'white',
  padding: 12,
  view: { stroke: null },
  range: { category: COLOURS },
  axis: { labelFontSize: 11, titleFontSize: 12, titleFontWeight: 'normal', gridColor: '#eee' },
  header: { labelFontSize: 13, title: null },
  legend: { labelFontSize: 12, title: null, labelLimit: 300, symbolOpacity: 1 },
};

/** Writes docs/plots/`name`.svg. */
export async function draw(name: string, spec: TopLevelSpec): Promise<void> {
  const view = new View(parse(compile(spec, { config: STYLE }).spec), { renderer: 'none' });
  mkdirSync(fromRoot('docs/plots'), { recursive: true });
  writeFileSync(fromRoot(`docs/plots/${name}.svg`), `${await view.toSVG()}\n`);
  tell(`Drew docs/plots/${name}.svg`);
}
