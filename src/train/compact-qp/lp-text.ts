/** The coefficient of each variable, by name. */
export type Sum = Map<string, number>;

/** The format limits the length of a line. */
const TERMS_PER_LINE = 8;

export function addTerm(sum: Sum, name: string, coefficient: number): void {
  sum.set(name, (sum.get(name) ?? 0) + coefficient);
}

function showSum(sum: Sum): string {
  let [text, count] = ['', 0];
  for (const [name, value] of sum) {
    const size = Math.abs(value) === 1 ? '' : `${Math.abs(value)} `;
    text += `${count > 0 && count % TERMS_PER_LINE === 0 ? '\n ' : ''} ${value < 0 ? '-' : '+'} ${size}${name}`;
    count++;
  }
  return text;
}

/** A problem to minimise, in the CPLEX LP format. A variable is 0 or more unless `bounds` says otherwise. */
export class LpText {
  /** Each must be one line. */
  readonly comments: string[] = [];
  readonly objective: Sum = new Map();
  /** The objective also has half of each coefficient times its variable's square. */
  readonly squares: Sum = new Map();
  readonly bounds: string[] = [];
  readonly #constraints: string[] = [];

  requireAtLeast(sum: Sum, bound: number): void {
    this.#constraints.push(`${showSum(sum)} >= ${bound}`);
  }

  toString(): string {
    const squares: Sum = new Map(Array.from(this.squares, ([name, value]) => [`${name}^2`, value]));
    return [
      ...this.comments.map((comment) => `\\ ${comment}`),
      'Minimize',
      ` objective:${showSum(this.objective)}`,
      ...(squares.size > 0 ? [` + [${showSum(squares)} ] / 2`] : []),
      'Subject To',
      ...this.#constraints,
      'Bounds',
      ...this.bounds.map((bound) => ` ${bound}`),
      'End\n',
    ].join('\n');
  }
}
