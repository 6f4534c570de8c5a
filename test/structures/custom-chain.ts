import { custom } from '../../src/index';

const node = (words: string[], label: string) => ({ [label]: words, bias: label });
const step = (previous: string, label: string) => [`${previous}>${label}`];

/** What `chain({ labels })` is for lists of attribute names, with Viterbi's algorithm as its argmax. */
export const customChain = (labels: string[]) =>
  custom({
    name: 'chain',
    features: (input: string[][], output: string[]) =>
      output.flatMap((label, i) => [
        ...input[i].map((word) => `${label}:${word}`),
        `bias:${label}`,
        ...(i > 0 ? step(output[i - 1], label) : []),
      ]),
    loss: (truth, guess) => truth.filter((label, i) => label !== guess[i]).length,
    argmax(input, score, truth) {
      let paths = [{ path: [] as string[], total: 0 }];
      for (const [i, words] of input.entries()) {
        paths = labels.map((label) => {
          const here = score(node(words, label)) + Number(truth !== undefined && truth[i] !== label);
          const totals = paths.map(
            ({ path, total }) => total + (i > 0 ? score(step(path[i - 1], label)) : 0),
          );
          const best = Math.max(...totals);
          return { path: [...paths[totals.indexOf(best)].path, label], total: best + here };
        });
      }
      return paths.reduce((best, each) => (each.total > best.total ? each : best)).path;
    },
  });
