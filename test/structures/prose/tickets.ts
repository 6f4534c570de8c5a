import { draws, times } from '../support';

export const CUES = { billing: ['refund', 'invoice', 'payment'], bug: ['crashes', 'freezes', 'error'] };
const FILLERS = 'i we need help it was is not our new old account screen yesterday very much'.split(' ');

/** Made-up sentences, each with one word that gives its label away. */
export function tickets(count: number, seed = 1) {
  const { pick } = draws(seed);
  return times(count, (index) => {
    const output = index % 2 ? 'billing' : 'bug';
    const words = [...times(3, () => pick(FILLERS)), pick(CUES[output]), ...times(3, () => pick(FILLERS))];
    return { input: words.join(' '), output };
  });
}
