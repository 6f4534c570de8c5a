// A text model with random weights, and the scores that CRF++'s rules give it. It shares no code with src/.

import { seeded } from '../../model/made-up';

export const LABELS = ['B-X', 'I-X', 'O'];
export const SENTENCES = [
  [
    ['the', 'D'],
    ['#', 'S'],
    ['猫', 'N'],
    ['\u3000', 'S'],
  ],
  [['__proto__', 'N']],
  [
    ['猫', 'N'],
    ['the', 'D'],
    ['the', 'D'],
  ],
];

function expand(template: string, tokens: string[][], position: number) {
  return template.replace(/%x\[(-?\d+),(\d+)\]/g, (_, row, column) => {
    const at = position + Number(row);
    return tokens[at]?.[column] ?? (at < 0 ? `_B${at}` : `_B+${at - tokens.length + 1}`);
  });
}

const featuresAt = (templates: string[], tokens: string[][], position: number) =>
  templates.filter((t) => t[0] === 'U' || position > 0).map((t) => expand(t, tokens, position));

export function crfppModel(templates: string[], costFactor = 1) {
  const below = seeded(templates.length);
  const bases = new Map<string, number>();
  const weights: number[] = [];
  for (const feature of SENTENCES.flatMap((tokens) =>
    tokens.flatMap((_, at) => featuresAt(templates, tokens, at)),
  )) {
    if (bases.has(feature)) continue;
    bases.set(feature, weights.length);
    for (let left = feature[0] === 'U' ? 3 : 9; left > 0; left--) weights.push(below(2001) / 1000 - 1);
  }
  const blocks = [
    ['version: 100', `cost-factor: ${costFactor}`, `maxid: ${weights.length}`, 'xsize: 2'],
    LABELS,
    templates,
    [...bases.keys()].sort().map((feature) => `${bases.get(feature)} ${feature}`),
    weights.map((weight) => weight.toFixed(16)),
  ];
  const score = (tokens: string[][], output: string[]) => {
    const ids = output.map((label) => LABELS.indexOf(label));
    const used = ids.flatMap((id, at) =>
      featuresAt(templates, tokens, at)
        .filter((feature) => bases.has(feature))
        .map((feature) => weights[bases.get(feature) + (feature[0] === 'U' ? 0 : 3 * ids[at - 1]) + id]),
    );
    return costFactor * used.reduce((total, weight) => total + weight, 0);
  };
  return { text: `${blocks.map((lines) => lines.join('\n')).join('\n\n')}\n`, score };
}
