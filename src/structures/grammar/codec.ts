import type { Core } from '../../../bindings/core';
import { InputError, LimitError } from '../../../bindings/errors';
import { GrammarRefusal } from '../../../bindings/exports';
import { describe, isRecord } from '../../base/values';
import { type Item, MAX_LABELS, MAX_WORDS } from '../../inference/chart/rules';
import { areOneLabel } from '../../text/spellings';
import { textFormOf } from '../../text/text-form';
import type { Findings, HeldOut, Inspector, Options, Schema, TrainingCodec } from '../contract';
import type { FeatureWriter } from '../shared/features/writer';
import { checkKeys } from '../shared/labels/constraints';
import { LabelSet } from '../shared/labels/label-set';
import { checkLabel } from '../shared/labels/labels';
import { strideOf } from '../shared/labels/marginals';
import { TokenEncoder } from '../shared/sequence/tokens';
import { type Constituent, checkTree, columnsOf, constituentsOf, isWord } from './constituents';
import { explainItems } from './explain';
import { type Details, detailsOf, showProduction, type Use, usesOf, WORD } from './productions';
import {
  encodeRequirements,
  impossible,
  type Requirement,
  requireBrackets,
  requireTree,
} from './requirements';
import { Symbols } from './symbols';
import { checkWordTemplates, SPAN_TEMPLATES, wordTemplates, writeSpanFields } from './templates';
import { Treebank } from './treebank';
import type { BracketContribution, BracketProbability, Tree } from './types';

const FALLBACK = -1;
/** `marginals` leaves out brackets that are less likely than this. */
const LEAST_PROBABILITY = 1e-6;

function refuse(reason: number, example: number, figure: number): never {
  if (reason === GrammarRefusal['no-derivation'])
    throw new InputError('the grammar cannot derive this sentence, so its trees have no probabilities');
  throw new LimitError(
    `the compact QP takes up to ${figure} uses of rules over the spans of a sentence, and example ${example} ` +
      'has more; use the default solver, or shorter sentences (skipLongerThan)',
  );
}

/** What is known once the grammar is. */
interface Learned {
  readonly details: Details;
  readonly labels: LabelSet;
  readonly symbols: Symbols;
}

export class GrammarCodec implements TrainingCodec {
  /** A word takes about two nodes of a tree, each an object and an array. */
  readonly outputSize = 16;
  readonly #treebank: Treebank | undefined;
  #learned!: Learned;
  readonly #encoder: TokenEncoder;
  /** The columns of each word of the input just added. */
  #cells: (readonly string[])[] = [];
  #isSkipped = false;
  #skipped = 0;
  /** The outputs that wait for `sendTargets`, with `null` for a sentence that was skipped. */
  readonly #targets: (Constituent | null)[] = [];

  constructor(
    private readonly core: Core,
    private readonly options: Options,
    private readonly schema: Schema | null,
  ) {
    core.onRefusal = refuse;
    const templates = (schema?.resolved ?? options).templates as string | undefined;
    if (templates !== undefined) checkWordTemplates(templates);
    if (schema === null) this.#treebank = new Treebank(options.labels as string[] | undefined);
    this.#encoder = new TokenEncoder(core, templates, schema, wordTemplates);
  }

  get features(): readonly FeatureWriter[] {
    return [this.#encoder.features];
  }

  addInput(input: unknown): number {
    if (!Array.isArray(input))
      throw new InputError(`input must be an array of tokens, not ${describe(input)}`);
    const { core, schema, options } = this;
    const { length } = input;
    this.#cells = [];
    this.#isSkipped =
      schema === null && length > ((options.skipLongerThan as number | undefined) ?? Infinity);
    if (length === 0 || this.#isSkipped) return 0;
    if (length > MAX_WORDS) throw this.#tooLong(input);
    this.#encoder.add(input);
    this.#cells = columnsOf(input);
    const spanTemplates = schema ? detailsOf(schema).spanTemplates : SPAN_TEMPLATES;
    writeSpanFields(core.packet, spanTemplates, this.#cells, textFormOf(schema));
    core.send().addSpanSites(length);
    return length;
  }

  addOutput(output: unknown): void {
    const tree = this.#isSkipped ? null : this.#check(output);
    if (tree && this.#treebank) this.#treebank.add(tree, this.#cells);
    else if (tree) {
      const obstacle = this.#derive(tree);
      if (obstacle instanceof InputError) throw obstacle;
    }
    this.#targets.push(tree);
    if (this.#isSkipped) this.#skipped++;
  }

  close(): Schema {
    const treebank = this.#treebank as Treebank;
    const details = treebank.close();
    this.#setGrammar(details, treebank.labels);
    return { labels: treebank.labels.labels, ...this.#encoder.schema(), details };
  }

  open(): void {
    const schema = this.schema as Schema;
    this.#setGrammar(detailsOf(schema), new LabelSet(schema.labels, true, MAX_LABELS));
  }

  sendTargets(): undefined {
    for (const tree of this.#targets.splice(0)) {
      const steps = tree === null ? [] : this.#learned.symbols.stepsOf(this.#usesOf(tree));
      this.core.packet.int(steps.length);
      this.core.packet.ints(steps);
    }
    this.core.send().setTargets();
  }

  findings(): Findings {
    return this.options.skipLongerThan === undefined ? {} : { skipped: this.#skipped };
  }

  decode(encoded: Int32Array): Tree {
    const { details, labels, symbols } = this.#learned;
    const leavesOf = (position: number): (Tree | string)[] => {
      const cells = this.#cells[position];
      return [
        details.tagColumn === undefined
          ? cells[0]
          : { label: cells[details.tagColumn], children: [cells[0]] },
      ];
    };
    const nodeOf = (column: number, children: (Tree | string)[]): Tree => ({
      label: labels.labels[symbols.columns[column].label],
      children,
    });
    const children = this.#piecesOf(encoded).flatMap((piece) =>
      typeof piece === 'number' ? leavesOf(piece) : symbols.chart.assemble(piece, nodeOf, leavesOf),
    );
    if (encoded[0] !== FALLBACK) return children[0] as Tree;
    return { label: labels.labels[details.root], children, fallback: true };
  }

  /** A sentence that has no derivations to count has its fallback. */
  logOutputBound(): number {
    const { core } = this;
    core.call.decode();
    return core.ints()[0] === FALLBACK ? 0 : core.call.marginals(0, false);
  }

  explain(inspector: Inspector): BracketContribution[] {
    const { labels, symbols } = this.#learned;
    return this.#piecesOf(inspector.best).flatMap((piece) =>
      typeof piece === 'number'
        ? []
        : explainItems(inspector, symbols, labels.labels, piece, this.#cells.length),
    );
  }

  decodeMarginals(marginals: Float32Array, length: number): BracketProbability[] {
    const { labels, symbols } = this.#learned;
    const stride = strideOf(symbols.columns.length);
    const brackets: BracketProbability[] = [];
    let row = 3 * stride * length + strideOf(symbols.productions.length);
    for (let start = 0; start < length; start++) {
      for (let end = start + 1; end <= length; end++, row += stride) {
        for (const [column, { label, repeat }] of symbols.columns.entries()) {
          const probability = Math.min(1, marginals[row + column]);
          if (repeat === 0 && probability >= LEAST_PROBABILITY)
            brackets.push({ start, end, label: labels.labels[label], probability });
        }
      }
    }
    return brackets;
  }

  encodeConstraints(constraints: unknown): number[] {
    const { allowed, required } = checkKeys(constraints, ['allowed', 'required'], 'the constraints');
    return encodeRequirements(
      [allowed, required].flatMap((brackets) => this.#requireBrackets(brackets ?? [])),
    );
  }

  encodeKnown(known: unknown): number[][] {
    if (isRecord(known) && 'children' in known)
      return [encodeRequirements(this.#requireTree(known) ?? impossible(this.#learned.symbols))];
    return [encodeRequirements(this.#requireBrackets(Array.isArray(known) ? known : [known]))];
  }

  /** A tree that the grammar cannot derive says nothing about the temperature. */
  encodeHeldOut(output: unknown, nodeCount: number): HeldOut {
    const requirements = this.#requireTree(output);
    return {
      words: encodeRequirements(requirements ?? impossible(this.#learned.symbols)),
      knownCount: requirements ? nodeCount : 0,
    };
  }

  #tooLong(input: readonly unknown[]): LimitError {
    const opening = columnsOf(input.slice(0, 6)).map(([text]) => text);
    const which = `the sentence that begins ${describe(opening.join(' '))}`;
    const found = `has ${input.length} words and the limit is ${MAX_WORDS}`;
    if (this.schema) return new LimitError(`${which} ${found}; split it`);
    return new LimitError(
      `example ${this.#targets.length}, ${which}, ${found}; pass over such sentences with skipLongerThan (--skip-longer-than)`,
    );
  }

  #setGrammar(details: Details, labels: LabelSet): void {
    const symbols = new Symbols(details.productions);
    this.#learned = { details, labels, symbols };
    symbols.chart.write(this.core.packet);
    this.core.send().setGrammar(symbols.firstWhole);
  }

  #check(tree: unknown): Constituent {
    return checkTree(
      tree,
      this.#cells.map(([text]) => text),
    );
  }

  #usesOf(tree: Constituent): Use[] {
    const { details, labels } = this.#learned;
    return usesOf(tree, (label) => labels.idOf(label), details.tagColumn !== undefined);
  }

  /** The productions of a tree over the input just added, or why the model could never give it. */
  #derive(tree: Constituent): Use[] | InputError {
    const { details, labels, symbols } = this.#learned;
    for (const node of constituentsOf(tree)) {
      const position = node.start;
      const tag =
        details.tagColumn !== undefined && isWord(node)
          ? this.#cells[position][details.tagColumn]
          : undefined;
      if (tag !== undefined && !areOneLabel(tag, node.stack[0]))
        return new InputError(
          `this model puts each word under its tag, here ${describe(tag)}, but the tree does not`,
          { position },
        );
      const stranger = node.stack
        .slice(Number(tag !== undefined))
        .find((label) => labels.find(label) === undefined);
      if (stranger !== undefined)
        return new InputError(`the grammar has no label ${describe(stranger)}`, { position });
    }
    const uses = this.#usesOf(tree);
    const missing = uses.find(({ production }) => symbols.slotOf(production) === undefined);
    if (missing === undefined) return uses;
    return new InputError(`the grammar has no rule ${showProduction(missing.production, labels.labels)}`, {
      position: missing.start,
    });
  }

  #requireTree(tree: unknown): Requirement[] | undefined {
    const uses = this.#derive(this.#check(tree));
    return uses instanceof InputError ? undefined : requireTree(this.#learned.symbols, uses);
  }

  #requireBrackets(brackets: unknown): Requirement[] {
    const { details, labels, symbols } = this.#learned;
    const { tagColumn } = details;
    return requireBrackets(symbols, brackets, this.#cells.length, (label, start, end) => {
      const isCopied =
        tagColumn !== undefined && end === start + 1 && areOneLabel(this.#cells[start][tagColumn], label);
      return isCopied ? WORD : labels.idOf(checkLabel(label, start), start);
    });
  }

  /** The one derivation or, for a fallback, each piece: a derivation, or the position of a word that has none. */
  #piecesOf(encoded: Int32Array): (Item[] | number)[] {
    const { chart } = this.#learned.symbols;
    const { length } = this.#cells;
    if (encoded[0] !== FALLBACK) return [chart.unfold(encoded, 0, length)];
    const pieces: (Item[] | number)[] = [];
    for (let start = 0, at = 1; start < length; ) {
      const width = encoded[at++];
      const items = width === 0 ? [] : chart.unfold(encoded.subarray(at), start, start + width);
      pieces.push(width === 0 ? start : items);
      start += Math.max(1, width);
      at += items.length;
    }
    return pieces;
  }
}
