import type { Core } from '../../bindings/core';
import { InputError, LimitError } from '../../bindings/errors';
import { builtInTemplates } from './built-in-templates';
import type { Schema } from './definition';
import { FeatureWriter } from './features';
import { EDGE_TABLE, NODE_TABLE, type SequenceEncoder } from './sequence';
import { applyField, type Field, parseTemplates, REACH, type Template } from './templates';
import { count, describe, isRecord } from './values';

const MAX_COLUMNS = 256;
/** Past this many characters of distinct cells the cache starts afresh, so that memory stays flat. */
const MAX_CACHED_CHARACTERS = 2_000_000;
const CHARACTERS_PER_CELL = 16;

/** The groups of templates, by the site that they fill. */
const [NODE_GROUP, SHARED_GROUP, STEP_GROUP] = [0, 1, 2];
const groupOf = ({ kind, macros }: Template): number =>
  kind === 'U' ? NODE_GROUP : macros.length === 0 ? SHARED_GROUP : STEP_GROUP;

/** A column that templates use: its fields, and for each cell seen so far where their ids start in `#fieldIds`. */
interface Column {
  readonly index: number;
  readonly fields: readonly Field[];
  readonly cells: Map<string, number>;
}

const fieldKey = ({ column, transform, size }: Field): string => `${column} ${transform} ${size}`;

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

/** Turns tokens into the integer ids on which the core expands templates. */
export class TokenEncoder implements SequenceEncoder {
  readonly #features: FeatureWriter;
  readonly #takesExtraColumns: boolean;
  #columnCount = 0;
  #columns: readonly Column[] = [];
  #hasStepTemplates = false;
  #cachedCharacters = 0;
  #fieldIds: number[] = [];

  constructor(
    private readonly core: Core,
    private templates: string | undefined,
    schema: Schema | null,
  ) {
    this.#features = new FeatureWriter(core, NODE_TABLE, false, schema?.dense ?? null);
    this.#takesExtraColumns = schema?.extraColumns === true;
    if (schema === null) return;
    this.templates = String(schema.resolved.templates);
    this.#compile(schema.columns ?? 1);
  }

  add(tokens: readonly unknown[]): void {
    const { core } = this;
    const { length } = tokens;
    if (this.#columnCount === 0) this.#compile(Math.max(1, cellsOf(tokens[0], 0).length));
    if (this.#cachedCharacters > MAX_CACHED_CHARACTERS) this.#forgetCells();
    const ids: number[] = [];
    let hasFeatures = this.#features.dense?.length !== 0;
    for (let position = 0; position < length; position++) {
      const token = tokens[position];
      const cells = this.#checkedCells(token, position);
      for (const column of this.#columns) {
        const cell = cells[column.index];
        const start = column.cells.get(cell) ?? this.#learnCell(column, cell);
        for (let i = 0; i < column.fields.length; i++) ids.push(this.#fieldIds[start + i]);
      }
      hasFeatures ||= typeof token === 'object' && 'features' in (token as object);
    }
    core.packet.ints(ids);
    for (let position = 0; hasFeatures && position < length; position++) {
      this.#features.write((tokens[position] as { features?: unknown }).features, position);
    }
    core.send().setTokens(length);
    core.call.expandSites(NODE_GROUP, NODE_TABLE, 0, length, hasFeatures);
    if (length > 1) core.call.expandSites(SHARED_GROUP, EDGE_TABLE, 0, 1, false);
    if (this.#hasStepTemplates) core.call.expandSites(STEP_GROUP, EDGE_TABLE, 1, length, false);
  }

  schema(): Omit<Schema, 'labels'> {
    return {
      dense: this.#features.dense ?? [],
      columns: this.#columnCount,
      ...(this.#takesExtraColumns && { extraColumns: true }),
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
      if (typeof cells[i] !== 'string') {
        throw new InputError(`column ${i} must be a string, not ${describe(cells[i])}`, { position });
      }
    }
    return cells as readonly string[];
  }

  #learnCell(column: Column, cell: string): number {
    const start = this.#fieldIds.length;
    for (const field of column.fields) this.#fieldIds.push(this.#intern(applyField(field, cell)));
    // A copy, because a slice of a long text would keep all of that text alive.
    column.cells.set(cell.length > 12 ? structuredClone(cell) : cell, start);
    this.#cachedCharacters += CHARACTERS_PER_CELL + cell.length;
    return start;
  }

  #intern(value: string): number {
    this.core.packet.text(value);
    return this.core.send().internValue();
  }

  /** The first ids are what a macro finds before the sequence and after it. */
  #forgetCells(): void {
    this.core.call.forgetValues();
    this.#cachedCharacters = 0;
    this.#fieldIds = [];
    for (const column of this.#columns) column.cells.clear();
    for (let distance = REACH; distance > 0; distance--) this.#intern(`_B-${distance}`);
    for (let distance = 1; distance <= REACH; distance++) this.#intern(`_B+${distance}`);
  }

  #compile(columnCount: number): void {
    if (columnCount > MAX_COLUMNS) {
      throw new LimitError(
        `a token has ${columnCount} columns and the limit is ${MAX_COLUMNS}; for vectors, use features`,
      );
    }
    this.templates ??= builtInTemplates(columnCount);
    const templates = parseTemplates(this.templates);
    for (const { text, line, macros } of templates) {
      const missing = macros.find(({ column }) => column >= columnCount);
      if (missing === undefined) continue;
      const has = `tokens have ${count(columnCount, 'column')}, counted from 0 and without the label`;
      throw new InputError(`the template ${describe(text)} names column ${missing.column}, but ${has}`, {
        line,
      });
    }
    const distinct = new Map(
      templates.flatMap(({ macros }) => macros).map((macro) => [fieldKey(macro), macro]),
    );
    const fields = [...distinct.values()].sort((a, b) => a.column - b.column);
    this.#columns = [...new Set(fields.map(({ column }) => column))].map((index) => ({
      index,
      fields: fields.filter(({ column }) => column === index),
      cells: new Map(),
    }));
    this.#columnCount = columnCount;
    this.#hasStepTemplates = templates.some((template) => groupOf(template) === STEP_GROUP);
    this.#sendTemplates(templates, new Map(fields.map((field, index) => [fieldKey(field), index])));
    this.#forgetCells();
  }

  #sendTemplates(templates: readonly Template[], fieldIndices: ReadonlyMap<string, number>): void {
    const { packet } = this.core;
    const groups = [NODE_GROUP, SHARED_GROUP, STEP_GROUP];
    packet.ints([fieldIndices.size, groups.length]);
    for (const group of groups) {
      const members = templates.filter((template) => groupOf(template) === group);
      packet.int(members.length);
      for (const { macros, literals } of members) {
        packet.int(macros.length);
        packet.text(literals[0]);
        macros.forEach((macro, i) => {
          packet.ints([macro.offset, fieldIndices.get(fieldKey(macro)) as number]);
          packet.text(literals[i + 1]);
        });
      }
    }
    this.core.send().setTemplates();
  }
}
