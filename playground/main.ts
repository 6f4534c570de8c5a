import { byId } from './page/dom';
import { startSegment } from './segment/demo';
import { startSmooth } from './smooth/demo';
import { startTag } from './tag/demo';

const DEMOS = [
  { name: 'tag', start: startTag },
  { name: 'segment', start: startSegment },
  { name: 'smooth', start: startSmooth },
];
const started = new Set<string>();

/** Shows the demo that the address names. Each starts when it is first seen, and then keeps its state. */
function show(): void {
  const chosen = DEMOS.find(({ name }) => location.hash === `#${name}`) ?? DEMOS[0];
  for (const { name } of DEMOS) {
    byId(`${name}-demo`).hidden = name !== chosen.name;
    byId(`${name}-link`).ariaCurrent = name === chosen.name ? 'page' : null;
  }
  if (!started.has(chosen.name)) chosen.start();
  started.add(chosen.name);
}

addEventListener('hashchange', show);
show();
