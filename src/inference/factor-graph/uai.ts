import { InputError, LimitError } from '../../../bindings/errors';
import { parseDecimal } from '../../base/decimals';
import { Lines } from '../../base/lines';
import { refuseOptions } from '../../base/no-options';
import { count, describe } from '../../base/values';
import { MAX_ITEMS, MAX_SIZE } from './input';
import type { FactorGraph } from './types';

/** The words of a text, without comments. */
class Words {
  readonly #lines: Lines;
  #words: string[] = [];
  #next = 0;
  /** Of the last word. */
  #line = 1;

  constructor(text: string) {
    this.#lines = new Lines(text);
  }

  next(): string | undefined {
    while (this.#next === this.#words.length) {
      const line = this.#lines.next();
      if (line === undefined) return undefined;
      this.#words = line.split(/#|\/\/|^\s*c(?:\s|$)/, 1)[0].match(/\S+/g) ?? [];
      this.#next = 0;
    }
    this.#line = this.#lines.number;
    return this.#words[this.#next++];
  }

  error(reason: string): InputError {
    return new InputError(reason, { line: this.#line });
  }

  unexpected(word: string | undefined, what: string): InputError {
    return this.error(
      word === undefined ? `the file ends before ${what}` : `expected ${what}, not ${describe(word)}`,
    );
  }

  whole(what: string, limit = Infinity): number {
    const word = this.next();
    if (word === undefined || !/^\d+$/.test(word)) throw this.unexpected(word, what);
    if (Number(word) > limit)
      throw new LimitError(`line ${this.#line}: ${what} is past the limit of ${limit}`);
    return Number(word);
  }
}

function readStates(words: Words, variable: number): number {
  const states = words.whole(`the number of states of variable ${variable}`, MAX_SIZE);
  if (states === 0) throw words.error(`variable ${variable} has no states`);
  return states;
}

function readScope(words: Words, factor: number, variableCount: number): number[] {
  const scope = new Set<number>();
  for (let left = words.whole(`the number of variables of factor ${factor}`); left > 0; left--) {
    const variable = words.whole(`a variable of factor ${factor}`);
    if (variable >= variableCount)
      throw words.error(
        `factor ${factor} names variable ${variable}, but they run from 0 to ${variableCount - 1}`,
      );
    if (scope.has(variable)) throw words.error(`factor ${factor} names variable ${variable} twice`);
    scope.add(variable);
  }
  return [...scope];
}

/** Digits and exponent are taken apart where the number itself is beyond a double. */
function logOf(word: string, potential: number): number {
  if (potential > 1e-300 && potential < Infinity) return Math.log(potential);
  const [digits, exponent = 0] = word.split(/e/i);
  return Math.log(Number(digits)) + Number(exponent) * Math.LN10;
}

function readScores(words: Words, factor: number, size: number): number[] {
  const given = words.whole(`the number of entries of factor ${factor}`, MAX_SIZE);
  if (given !== size)
    throw words.error(`factor ${factor} has a table of ${given}, but its variables need ${size}`);
  const scores: number[] = [];
  while (scores.length < size) {
    const word = words.next();
    const potential = parseDecimal(word ?? '');
    if (word === undefined || potential === undefined)
      throw words.unexpected(word, `entry ${scores.length + 1} of the ${size} of factor ${factor}`);
    const score = logOf(word, potential);
    if (Number.isNaN(score))
      throw words.error(
        `factor ${factor} has the entry ${word}, but entries are potentials of 0 or more, not logarithms`,
      );
    scores.push(score);
  }
  return scores;
}

/**
 * Reads a MARKOV or BAYES model in the UAI format as a graph for `solveMap`. Each score is the natural logarithm of a
 * potential, so a potential of 0 forbids.
 */
export function readUai(text: string): {
  variables: number[];
  factors: { variables: number[]; scores: number[] }[];
};
export function readUai(text: string, options?: unknown): FactorGraph {
  refuseOptions('readUai', options);
  if (typeof text !== 'string')
    throw new InputError(`readUai takes the text of a file, not ${describe(text)}`);
  const words = new Words(text);
  const kind = words.next();
  if (!/^(MARKOV|BAYES)$/i.test(kind ?? '')) throw words.unexpected(kind, 'the word MARKOV or BAYES');
  const variables = Array.from({ length: words.whole('the number of variables', MAX_ITEMS) }, (_, variable) =>
    readStates(words, variable),
  );
  const scopes = Array.from({ length: words.whole('the number of factors', MAX_ITEMS) }, (_, factor) =>
    readScope(words, factor, variables.length),
  );
  const factors = scopes.map((scope, factor) => {
    const size = scope.reduce((product, variable) => product * variables[variable], 1);
    return { variables: scope, scores: readScores(words, factor, size) };
  });
  const extra = words.next();
  if (extra !== undefined)
    throw words.unexpected(extra, `the end of the file after ${count(factors.length, 'table')}`);
  return { variables, factors };
}
