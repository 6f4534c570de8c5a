import type { Factor, Literal, TableFactor } from 'maxmargin/inference';

/** A factor graph with a score for every state. */
export interface ScoredGraph {
  variables: number[][];
  factors: Factor[];
}

/** The relaxation in LP format. `pinned` holds the variables' marginals fixed. */
export function linearProgram({ variables, factors }: ScoredGraph, pinned?: number[][]): string {
  const objective: string[] = [];
  const rows: string[] = [];
  const declare = (name: string, score: number): string => {
    if (score === -Infinity) rows.push(`${name} = 0`);
    else objective.push(`${score < 0 ? '-' : '+'} ${Math.abs(score)} ${name}`);
    return name;
  };
  for (const [v, scores] of variables.entries()) {
    rows.push(`${scores.map((score, state) => declare(`p${v}_${state}`, score)).join(' + ')} = 1`);
    for (const [state, amount] of (pinned?.[v] ?? []).entries()) rows.push(`p${v}_${state} = ${amount}`);
  }
  const addTable = (factor: TableFactor, f: number): void => {
    const names = Array.from(factor.scores, (score, entry) => declare(`q${f}_${entry}`, score));
    let period = names.length;
    for (const v of Array.from(factor.variables)) {
      const states = variables[v].length;
      period /= states;
      for (let state = 0; state < states; state++) {
        const agreeing = names.filter((_, entry) => Math.floor(entry / period) % states === state);
        rows.push(`${agreeing.join(' + ')} - p${v}_${state} = 0`);
      }
    }
  };
  const addRule = (literals: readonly Literal[], limit: string, f: number): void => {
    for (const [i, { variable, state, negated }] of literals.entries())
      rows.push(`l${f}_${i} ${negated ? '+' : '-'} p${variable}_${state} = ${negated ? 1 : 0}`);
    rows.push(`${literals.map((_, i) => `l${f}_${i}`).join(' + ')} ${limit}`);
  };
  for (const [f, factor] of factors.entries()) {
    if ('scores' in factor) addTable(factor, f);
    else if ('oneOf' in factor) addRule(factor.oneOf, '= 1', f);
    else if ('or' in factor) addRule(factor.or, '>= 1', f);
    else if ('of' in factor) addRule(factor.of, `<= ${factor.atMost}`, f);
    else addRule([...factor.if.map((one) => ({ ...one, negated: !one.negated })), factor.implies], '>= 1', f);
  }
  return ['Maximize', ...objective, 'Subject To', ...rows, 'End'].join('\n');
}
