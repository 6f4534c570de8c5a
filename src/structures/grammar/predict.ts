import type { Core } from '../../../bindings/core';
import { InputError, LimitError } from '../../../bindings/errors';
import { GrammarRefusal } from '../../../bindings/exports';
import { checkKeys, mustBe } from '../../base/checks';
import { describe, isRecord } from '../../base/values';
import { type Item, MAX_LABELS, MAX_WORDS } from '../../inference/chart/rules';
import { checkLabel, labelsOption } from '../../inference/shared/choices';
import { strideOf } from '../../inference/shared/marginals';
import { areOneLabel } from '../../text/spellings';
import { templatesOption } from '../../text/templates';
import { textFormOf } from '../../text/text-form';
import type { Codec, Options, PredictDefinition, Schema } from '../contract';
import type { FeatureWriter } from '../shared/features/writer';
import { Labels } from '../shared/labels/labels';
import { TokenEncoder } from '../shared/sequence/tokens';
import { type Constituent, checkTree, columnsOf, constituentsOf, isWord } from './constituents';
import { checkDetails, type Details, detailsOf, showProduction, type Use, usesOf, WORD } from './productions';
import {
  encodeRequirements,
  impossible,
  type Requirement,
  requireBrackets,
  requireTree,
} from './requirements';
import { Symbols } from './symbols';
import { tables } from './tables';
import { checkWordTemplates, SPAN_TEMPLATES, wordTemplates, writeSpanFields } from './templates';
import type { BracketProbability, Tree } from './types';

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

export function tooLong(input: readonly unknown[], remedy: string, example?: number): LimitError {
  const opening = columnsOf(input.slice(0, 6)).map(([text]) => text);
  const sentence = `the sentence that begins ${describe(opening.join(' '))}`;
  const which = example === undefined ? sentence : `example ${example}, ${sentence},`;
  return new LimitError(`${which} has ${input.length} words and the limit is ${MAX_WORDS}; ${remedy}`);
}

export class GrammarCodec implements Codec {
  /** A word takes about two nodes of a tree, each an object and an array. */
  readonly outputSize = 16;
  readonly features: readonly FeatureWriter[];
  protected grammar!: { readonly details: Details; readonly labels: Labels; readonly symbols: Symbols };
  protected readonly encoder: TokenEncoder;
  /** The columns of each word of the input just added. */
  protected cells: (readonly string[])[] = [];

  constructor(
    protected readonly core: Core,
    protected readonly options: Options,
    protected readonly schema: Schema | null,
  ) {
    core.onRefusal = refuse;
    const templates = (schema?.resolved ?? options).templates as string | undefined;
    if (templates !== undefined) checkWordTemplates(templates);
    this.encoder = new TokenEncoder(core, templates, schema, wordTemplates);
    this.features = [this.encoder.features];
  }

  open(): void {
    const schema = this.schema as Schema;
    this.setGrammar(detailsOf(schema), new Labels(schema, MAX_LABELS));
  }

  addInput(input: unknown): number {
    if (!Array.isArray(input)) throw mustBe('input', 'an array of tokens', input);
    const { core, schema } = this;
    this.cells = [];
    if (input.length === 0) return 0;
    if (input.length > MAX_WORDS) throw tooLong(input, 'split it');
    this.encoder.add(input);
    this.cells = columnsOf(input);
    const spanTemplates = schema ? detailsOf(schema).spanTemplates : SPAN_TEMPLATES;
    writeSpanFields(core.packet, spanTemplates, this.cells, textFormOf(schema));
    core.send().addSpanSites(input.length);
    return input.length;
  }

  decode(encoded: Int32Array): Tree {
    const { details, labels, symbols } = this.grammar;
    const leavesOf = (position: number): (Tree | string)[] => {
      const cells = this.cells[position];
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
    const children = this.piecesOf(encoded).flatMap((piece) =>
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

  decodeMarginals(marginals: Float32Array, length: number): BracketProbability[] {
    const { labels, symbols } = this.grammar;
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
      return [encodeRequirements(this.requireTree(known) ?? impossible(this.grammar.symbols))];
    return [encodeRequirements(this.#requireBrackets(Array.isArray(known) ? known : [known]))];
  }

  protected setGrammar(details: Details, labels: Labels): void {
    const symbols = new Symbols(details.productions);
    this.grammar = { details, labels, symbols };
    symbols.chart.write(this.core.packet);
    this.core.send().setGrammar(symbols.firstWhole);
  }

  protected check(tree: unknown): Constituent {
    const words = this.cells.map(([text]) => text);
    return checkTree(tree, words);
  }

  protected usesOf(tree: Constituent): Use[] {
    const { details, labels } = this.grammar;
    return usesOf(tree, (label) => labels.idOf(label), details.tagColumn !== undefined);
  }

  /** The productions of a tree over the input just added, or why the model could never give it. */
  protected derive(tree: Constituent): Use[] | InputError {
    const { details, labels, symbols } = this.grammar;
    for (const node of constituentsOf(tree)) {
      const position = node.start;
      const tag =
        details.tagColumn !== undefined && isWord(node) ? this.cells[position][details.tagColumn] : undefined;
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
    const uses = this.usesOf(tree);
    const missing = uses.find(({ production }) => symbols.slotOf(production) === undefined);
    if (missing === undefined) return uses;
    return new InputError(`the grammar has no rule ${showProduction(missing.production, labels.labels)}`, {
      position: missing.start,
    });
  }

  protected requireTree(tree: unknown): Requirement[] | undefined {
    const uses = this.derive(this.check(tree));
    return uses instanceof InputError ? undefined : requireTree(this.grammar.symbols, uses);
  }

  #requireBrackets(brackets: unknown): Requirement[] {
    const { details, labels, symbols } = this.grammar;
    const { tagColumn } = details;
    return requireBrackets(symbols, brackets, this.cells.length, (label, start, end) => {
      const isCopied =
        tagColumn !== undefined && end === start + 1 && areOneLabel(this.cells[start][tagColumn], label);
      return isCopied ? WORD : labels.idOf(checkLabel(label, start), start);
    });
  }

  /** The one derivation or, for a fallback, each piece: a derivation, or the position of a word that has none. */
  protected piecesOf(encoded: Int32Array): (Item[] | number)[] {
    const { chart } = this.grammar.symbols;
    const { length } = this.cells;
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

export const grammarPredictor: PredictDefinition = {
  kind: 'grammar',
  options: {
    labels: labelsOption,
    templates: templatesOption,
    skipLongerThan: {
      type: 'integer',
      min: 1,
      max: MAX_WORDS,
      help: 'train a grammar only on sentences of up to so many words',
    },
  },
  tables,
  lacks: () => ({
    kernel: 'its spans and rules have linear weights; join attributes in templates instead',
    adapt: 'new trees change its rules; train on the old and the new trees together',
    costs: 'every missed or spurious bracket costs 1; give whole examples a weight instead',
    pacBayes: 'the bound needs a loss per node, and a tree has no fixed nodes; evaluate on held-out trees',
  }),
  checkDetails,
  createCodec: (core, options, schema) => new GrammarCodec(core, options, schema),
};
