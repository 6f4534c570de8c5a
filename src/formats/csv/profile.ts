// What the cells of each column look like, gathered in one pass and in steady memory.

import { saysMissing } from '../../structures/shared/features/fields';
import { numberIn } from '../../text/numerals';
import { type DateOrder, datesIn, ORDERS } from './dates';
import { amountIn, type DecimalMark, isCode, MARKS } from './numbers';
import type { Row } from './rows';
import type { Table } from './table';

/** The first cell of some type, and how many there are. */
export interface Occurrence {
  readonly text: string;
  readonly file?: string;
  readonly line: number;
  count: number;
}

/** An IP address such as 192.168.100.200 is also a number with points between its thousands. */
export type CellType = 'missing' | 'code' | 'address' | 'date' | 'text';

const MOST_DISTINCT = 1000;
const ADDRESS = /^([12]?\d?\d\.){3}[12]?\d?\d$/;
const WITH_COMMA = /^-?(0|[1-9]\d*),\d+$/;

export class ColumnProfile {
  /** The cells that are no numbers. */
  readonly types = new Map<CellType, Occurrence>();
  /** The numbers, by their unit. */
  readonly units = new Map<string, Occurrence>();
  /** The first cell that can be read only with each decimal mark, or in each order of day and month. */
  readonly needs: Partial<Record<DecimalMark | DateOrder, Occurrence>> = {};
  /** The marks that stand between thousands if the other is the decimal mark. */
  readonly groups = new Set<DecimalMark>();
  /** The first few distinct cells that are neither bare numbers nor missing. */
  readonly textKinds = new Set<string>();
  /** Whether a date's day and month could change places. */
  hasOpenDate = false;
  /** Each distinct cell, until there are too many. */
  distinct: Map<string, { count: number; readonly occurrence: Occurrence }> | undefined = new Map();
  #plain: Occurrence | undefined;

  constructor(
    private readonly file: string | undefined,
    private readonly onEvidence: () => void,
  ) {}

  add(cell: string, line: number): void {
    const known = this.distinct?.get(cell);
    const occurrence = known?.occurrence ?? this.#classify(cell, line);
    occurrence.count++;
    if (known) known.count++;
    else if (this.distinct?.size === MOST_DISTINCT) this.distinct = undefined;
    else this.distinct?.set(cell, { count: 1, occurrence });
  }

  #need(what: DecimalMark | DateOrder, occurrence: Occurrence): void {
    if (this.needs[what]) return;
    this.needs[what] = occurrence;
    this.onEvidence();
  }

  #classify(text: string, line: number): Occurrence {
    const { needs } = this;
    // Most cells are plain numbers, which tell nothing new.
    if (this.#plain && numberIn(text) !== undefined && (needs.point || !text.includes('.')))
      return this.#plain;
    if (this.#plain && needs.comma && WITH_COMMA.test(text)) return this.#plain;
    const here: Occurrence = { text, file: this.file, line, count: 0 };
    const among = <Key>(occurrences: Map<Key, Occurrence>, key: Key): Occurrence =>
      occurrences.get(key) ?? (occurrences.set(key, here) && here);
    if (saysMissing(text)) return among(this.types, 'missing');
    const hasDigit = /\p{Nd}/u.test(text);
    const amount = hasDigit ? amountIn(text) : undefined;
    if (amount?.unit !== '' && this.textKinds.size < MOST_DISTINCT) this.textKinds.add(text);
    const dates = hasDigit && datesIn(text);
    if (dates) {
      const orders = ORDERS.filter((order) => dates[order] !== undefined);
      if (orders.length === 1) this.#need(orders[0], here);
      else this.hasOpenDate ||= dates['day-first'] !== dates['month-first'];
      return among(this.types, 'date');
    }
    if (isCode(text)) return among(this.types, 'code');
    if (amount === undefined) return among(this.types, 'text');
    if (ADDRESS.test(text)) return among(this.types, 'address');
    const marks = MARKS.filter((mark) => amount[mark] !== undefined);
    if (marks.length === 1) this.#need(marks[0], here);
    if (amount.point !== undefined && text.includes(',')) this.groups.add('comma');
    if (amount.comma !== undefined && text.includes('.')) this.groups.add('point');
    const occurrence = among(this.units, amount.unit);
    if (amount.unit === '') this.#plain = occurrence;
    return occurrence;
  }
}

export class TableProfile {
  readonly columns: readonly ColumnProfile[];
  /** Grows whenever a cell shows a column's decimal mark or order of dates. */
  evidence = 0;

  constructor(readonly table: Table) {
    this.columns = table.names.map(() => new ColumnProfile(table.file, () => this.evidence++));
  }

  add(rows: readonly Row[]): void {
    const { columns } = this;
    for (const { line, cells } of rows)
      for (let index = 0; index < columns.length; index++) columns[index].add(cells[index].trim(), line);
  }

  column(name: string, role = 'as in the training data'): ColumnProfile {
    return this.columns[this.table.indexOf(name, role)];
  }

  /** The decimal mark that some of these columns of numbers need, unless another needs the other. */
  provenMark(columns: readonly { readonly name: string; readonly type: string }[]): DecimalMark | undefined {
    const numbers = columns.filter(({ type }) => type === 'number').map(({ name }) => this.column(name));
    const needed = MARKS.filter((mark) => numbers.some(({ needs }) => needs[mark]));
    return needed.length === 1 ? needed[0] : undefined;
  }
}
