import type { BaseCore } from '../../../../bindings/base-core';
import { InputError, LimitError } from '../../../../bindings/errors';
import { mustBe } from '../../../base/checks';
import { count, describe, isRecord } from '../../../base/values';
import { Caseless, type LetterCase } from '../../../text/letter-case';
import {
  CASELESS_GROUPS,
  type Column,
  columnsOf,
  groupOf,
  NODE_GROUP,
  SHARED_GROUP,
  STEP_GROUP,
  writeTemplates,
} from '../../../text/template-windows';
import { applyField, parseTemplates } from '../../../text/templates';
import { type TextForm, textFormOf } from '../../../text/text-form';
import type { Schema } from '../../contract';
import { FeatureWriter } from '../features/writer';
import { EDGE_TABLE, NODE_TABLE, type SequenceEncoder } from './predict';

const MAX_COLUMNS = 256;

export function cellsOf(token: unknown, position: number): readonly unknown[] {
  if (Array.isArray(token)) return token;
  if (typeof token === 'string') return [token];
  if (isRecord(token) && typeof token.text === 'string') {
    const columns = token.columns ?? [];
    if (Array.isArray(columns)) return [token.text, ...columns];
  }
  const reason = `a token is a string, an array of columns or { text, columns?, features? }, not ${describe(token)}`;
  throw new InputError(reason, { position });
}

/** The text of each token. Whatever is no token is left for `TokenEncoder` to refuse. */
export function wordsOfTokens(tokens: unknown): readonly string[] {
  if (!Array.isArray(tokens)) return [];
  if (tokens.findIndex((token) => typeof token !== 'string') < 0) return tokens;
  const words: string[] = [];
  for (const token of tokens) {
    const word = typeof token === 'string' ? token : Array.isArray(token) ? token[0] : token?.text;
    words.push(typeof word === 'string' ? word : '');
  }
  return words;
}

/** Hands tokens to the core, which expands templates over them. */
export class TokenEncoder implements SequenceEncoder {
  /** For a new model, it may be set until the first tokens come. */
  letterCase: LetterCase | undefined;
  /** Whether the next tokens are for the caseless weights. */
  isCaseless = false;
  #caseless: Caseless | undefined;
  readonly features: FeatureWriter;
  readonly #form: TextForm;
  readonly #takesExtraColumns: boolean;
  #columnCount = 0;
  #columns: readonly Column[] = [];
  #hasStepTemplates = false;

  constructor(
    private readonly core: BaseCore,
    private templates: string | undefined,
    schema: Schema | null,
    private readonly defaultTemplates?: (columnCount: number) => string,
  ) {
    this.features = new FeatureWriter(core, NODE_TABLE, false, schema?.dense ?? null, false);
    this.letterCase = schema?.details?.letterCase as LetterCase | undefined;
    this.#form = textFormOf(schema);
    this.#takesExtraColumns = schema?.extraColumns === true;
    if (schema === null) return;
    this.templates = String(schema.resolved.templates);
    this.#compile(schema.columns ?? 1);
  }

  /** Present if the model has caseless weights. */
  get caseless(): Caseless | undefined {
    if (typeof this.letterCase === 'object') this.#caseless ??= new Caseless(this.letterCase.commonWords);
    return this.#caseless;
  }

  add(tokens: readonly unknown[]): void {
    const { core } = this;
    const { length } = tokens;
    if (this.#columnCount === 0) this.#compile(Math.max(1, cellsOf(tokens[0], 0).length));
    const columns = this.#columns;
    // The core remembers the fields of each cell, so a cell says which weights it is for.
    const head = this.caseless === undefined ? '' : this.isCaseless ? '~' : '=';
    const first = this.isCaseless ? CASELESS_GROUPS : 0;
    let hasFeatures = this.features.dense?.length !== 0 || this.features.imputes;
    for (let position = 0; position < length; position++) {
      const token = tokens[position];
      const cells = this.#checkedCells(token, position);
      for (let i = 0; i < columns.length; i++) core.packet.text(head, cells[columns[i].index]);
      hasFeatures ||= cells !== token && typeof token === 'object' && 'features' in (token as object);
    }
    if (core.send().setCells(length) > 0) this.#writeFields(tokens, core.ints());
    for (let position = 0; hasFeatures && position < length; position++) {
      this.features.write((tokens[position] as { features?: unknown }).features, position);
    }
    core.send().setFields();
    core.call.expandSites(first + NODE_GROUP, NODE_TABLE, 0, length, hasFeatures);
    if (length > 1) core.call.expandSites(first + SHARED_GROUP, EDGE_TABLE, 0, 1, false);
    if (this.#hasStepTemplates) core.call.expandSites(first + STEP_GROUP, EDGE_TABLE, 1, length, false);
  }

  schema(): Omit<Schema, 'labels'> {
    return {
      dense: this.features.dense ?? [],
      columns: this.#columnCount,
      ...(this.#takesExtraColumns && { extraColumns: true }),
      ...this.#form.saved,
      resolved: { templates: this.templates },
    };
  }

  #checkedCells(token: unknown, position: number): readonly string[] {
    const cells = cellsOf(token, position);
    if (this.#takesExtraColumns ? cells.length < this.#columnCount : cells.length !== this.#columnCount) {
      const expected = this.#takesExtraColumns ? 'the model reads' : 'training began with';
      const reason = `this token has ${count(cells.length, 'column')}, but ${expected} ${this.#columnCount}`;
      throw new InputError(reason, { position });
    }
    for (let i = 0; i < this.#columnCount; i++) {
      if (typeof cells[i] !== 'string') throw mustBe(`column ${i}`, 'a string', cells[i], { position });
    }
    return cells as readonly string[];
  }

  /** For the cells that are new to the core, as pairs of position and column. */
  #writeFields(tokens: readonly unknown[], unknown: Int32Array): void {
    for (let i = 0; i < unknown.length; i += 2) {
      const { index, fields } = this.#columns[unknown[i + 1]];
      const normal = this.#form.normal(cellsOf(tokens[unknown[i]], unknown[i])[index] as string);
      const cell = index === 0 ? this.#inCase(normal) : normal;
      for (const field of fields) this.core.packet.text(applyField(field, cell, this.#form));
    }
  }

  #inCase(word: string): string {
    if (this.letterCase === 'ignored') return this.#form.lower(word);
    return this.isCaseless ? (this.caseless as Caseless).spell(word) : word;
  }

  #compile(columnCount: number): void {
    if (columnCount > MAX_COLUMNS) {
      throw new LimitError(
        `a token has ${columnCount} columns and the limit is ${MAX_COLUMNS}; for vectors, use features`,
      );
    }
    this.templates ??= this.defaultTemplates?.(columnCount) ?? '';
    const templates = parseTemplates(this.templates);
    for (const { text, line, macros } of templates) {
      const missing = macros.find(({ column }) => column >= columnCount);
      if (missing === undefined) continue;
      const has = `tokens have ${count(columnCount, 'column')}, counted from 0 and without the label`;
      throw new InputError(`the template ${describe(text)} names column ${missing.column}, but ${has}`, {
        line,
      });
    }
    this.#columns = columnsOf(templates);
    this.#columnCount = columnCount;
    this.#hasStepTemplates = templates.some((template) => groupOf(template) === STEP_GROUP);
    writeTemplates(this.core.packet, templates, this.#columns, this.caseless !== undefined);
    this.core.send().setTemplates();
  }
}
