import { checkLimit, MAX_LABELS, MAX_RULES } from '../../inference/chart/rules';
import { areOneLabel } from '../../text/spellings';
import type { Options } from '../contract';
import { LabelSet } from '../shared/labels/label-set';
import { type Constituent, constituentsOf, isWord } from './constituents';
import { compareProductions, type Details, type Production, usesOf } from './productions';
import { SPAN_TEMPLATES } from './templates';

/** Reads a grammar off the training trees. */
export class GrammarInducer {
  readonly labels: LabelSet;
  readonly #trees: Constituent[] = [];
  /** The columns that have held each word's tag so far. */
  #tagColumns: number[] | undefined;
  #hasTags = true;
  #hasBrackets = false;

  constructor(options: Options) {
    this.labels = new LabelSet(options, null, MAX_LABELS);
  }

  add(tree: Constituent, cells: readonly (readonly string[])[]): void {
    this.#tagColumns ??= [...cells[0].keys()].slice(1);
    for (const node of constituentsOf(tree)) {
      const { stack, start } = node;
      for (const label of stack) this.labels.idOf(label, start);
      this.#hasBrackets ||= stack.length > Number(isWord(node));
      if (!isWord(node)) continue;
      this.#hasTags &&= stack.length > 0;
      this.#tagColumns = this.#tagColumns.filter((column) => areOneLabel(cells[start][column], stack[0]));
    }
    this.#trees.push(tree);
  }

  close(): Details {
    this.labels.close();
    const idOf = (label: string): number => this.labels.idOf(label);
    // If tags are all that there is to learn, they are learned.
    const tagColumn = this.#hasBrackets ? this.#tagColumns?.[0] : undefined;
    const productions = new Map<string, Production>();
    const rootCounts = this.labels.labels.map(() => 0);
    for (const tree of this.#trees) {
      rootCounts[idOf(tree.stack[tree.stack.length - 1])]++;
      for (const { production } of usesOf(tree, idOf, tagColumn !== undefined))
        productions.set(production.join(), production);
      checkLimit(productions.size, MAX_RULES, 'rules');
    }
    return {
      productions: [...productions.values()].sort(compareProductions),
      root: rootCounts.indexOf(Math.max(...rootCounts)),
      hasTags: this.#hasTags && this.#hasBrackets,
      ...(tagColumn !== undefined && { tagColumn }),
      spanTemplates: [...SPAN_TEMPLATES],
    };
  }
}
