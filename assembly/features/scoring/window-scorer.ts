import { floatCount } from '../../numeric/memory';
import { Row } from '../../numeric/simd';
import { Floats, Ints } from '../../numeric/vector';
import { Section } from '../packed/section';
import { ValueKeys } from '../packed/value-keys';
import { Group } from '../text/templates';
import { Column, Tokens } from '../text/tokens';
import { settle } from './settle';
import { MOST_KEPT, WindowBlocks } from './window-blocks';

/** Their rows stay in the cache while each window is added. */
const TOKENS_AT_ONCE = 64;
/** A cell is common once it has come so many times. */
const COMMON = 3;

/** The windows that read one field of one column, and so depend on its cell alone. */
class CellWindows {
  readonly members: WindowBlocks[] = [];
  firstShift: i32 = i32.MAX_VALUE;
  lastShift: i32 = i32.MIN_VALUE;
  /** By cell: minus how often it has come, or where the sum of its blocks is kept; and then each member's handle. */
  readonly known: Ints = new Ints();

  constructor(readonly column: Column) {}

  /** The address of what is known of a token's cell. */
  knownOf(token: usize): usize {
    return this.known.at(load<i32>(token + 4 * this.column.first) * (1 + this.members.length));
  }
}

/**
 * Scores one group of templates from a model file. A block has the weights of all the shifts of its window, laid out as
 * the scores of neighbouring sites are, so one look-up and one run of additions serve them all. What is kept from
 * earlier inputs changes no bit of a score.
 */
export class WindowScorer {
  private readonly windows: WindowBlocks[] = [];
  private readonly columns: CellWindows[] = [];
  /** The windows of several values. */
  private readonly tuples: WindowBlocks[] = [];
  /** How many rows a block may reach past either end of the sites. */
  private margin: i32 = 0;
  private readonly width: i32;
  private readonly valueKeys: ValueKeys;
  /** The sum of the templates without macros, if there are any. */
  private readonly constant: Floats = new Floats();
  private readonly sum: Floats = new Floats();
  private readonly rows: Floats = new Floats();
  /** The addresses of the tokens to look up. */
  private readonly wanted: Ints = new Ints();
  private generation: i32 = 0;

  constructor(
    private readonly tokens: Tokens,
    group: Group,
    section: Section,
    private readonly labelCount: i32,
    /** Dense copies and sums, for all groups. Whoever owns it empties it when the tokens forget. */
    private readonly kept: Floats,
  ) {
    const valueKeys = new ValueKeys(section, tokens.values);
    this.width = section.blocks.width;
    this.valueKeys = valueKeys;
    const columns: CellWindows[] = [];
    for (let i = 0; i < tokens.columns.length; i++) columns.push(new CellWindows(tokens.columns[i]));
    for (let i = 0; i < group.windows.length; i++) {
      const window = group.windows[i];
      if (window.fields.length == 0) {
        this.addConstant(section, group.first + i);
        continue;
      }
      const blocks = new WindowBlocks(window, section.maps[group.first + i], valueKeys, kept);
      this.windows.push(blocks);
      this.margin = max(this.margin, window.rowCount - 1);
      if (window.fields.length != 1) {
        this.tuples.push(blocks);
        continue;
      }
      let column = columns.length - 1;
      while (columns[column].column.first > window.fields[0]) column--;
      const cell = columns[column];
      cell.members.push(blocks);
      cell.members[0].isSummed = blocks.isSummed = cell.members.length > 1;
      cell.firstShift = min(cell.firstShift, window.firstShift);
      cell.lastShift = max(cell.lastShift, window.lastShift);
      this.margin = max(this.margin, cell.lastShift - cell.firstShift);
    }
    for (let i = 0; i < columns.length; i++) if (columns[i].members.length > 0) this.columns.push(columns[i]);
  }

  private addConstant(section: Section, window: i32): void {
    const block = section.findIn(window, 0, 0);
    this.constant.padTo(this.width);
    if (block) section.maps[window].blocks.add(block, 1, this.constant.data);
    settle(this.constant.data, this.width, this.labelCount);
  }

  /** Appends a row to `scores` for each position in a range. */
  score(start: i32, end: i32, scores: Floats): void {
    // The transitions that all steps share are one constant row, which may be far larger than all the rest.
    if (this.windows.length == 0 && end - start == 1) {
      scores.append(this.constant.data, this.constant.length);
      scores.padTo(scores.length + this.width - this.constant.length);
      return;
    }
    if (this.generation != this.tokens.generation) this.forget();
    scores.reserve(floatCount(scores.length + <i64>(end - start) * this.width));
    for (let first = start; first < end; first += TOKENS_AT_ONCE)
      this.scoreFew(first, min(end, first + TOKENS_AT_ONCE), scores);
  }

  private scoreFew(start: i32, end: i32, scores: Floats): void {
    const step = Row.bytes(this.width);
    const first =
      this.rows.zeros(floatCount(<i64>(end - start + 2 * this.margin) * this.width)) + step * this.margin;
    for (let i = 0; this.constant.length > 0 && i < end - start; i++)
      Row.add(first + step * i, this.constant.data, this.width);
    for (let i = 0; i < this.columns.length; i++) this.addCells(this.columns[i], start, end, first);
    for (let i = 0; i < this.tuples.length; i++) this.addTuples(this.tuples[i], start, end, first);
    settle(first, (end - start) * this.width, this.labelCount);
    scores.append(first, (end - start) * this.width);
  }

  /** `scores` is the row of `start`. */
  private addTuples(blocks: WindowBlocks, start: i32, end: i32, scores: usize): void {
    const window = blocks.window;
    const step = Row.bytes(this.width);
    const count = end - start + window.rowCount - 1;
    const wanted = this.wanted.resize(count);
    const tokenBytes = Row.bytes(this.tokens.fieldCount);
    for (let i = 0, token = this.tokens.at(start + window.firstShift); i < count; i++, token += tokenBytes)
      store<usize>(wanted + 4 * i, token);
    const handles = blocks.find(this.wanted).data;
    scores -= step * (window.rowCount - 1);
    for (let i = 0; i < count; i++, scores += step) blocks.add(load<i32>(handles + 4 * i), scores);
  }

  /** As `addTuples`. */
  private addCells(cell: CellWindows, start: i32, end: i32, scores: usize): void {
    const step = Row.bytes(this.width);
    const before = cell.lastShift - cell.firstShift;
    const size = (before + 1) * this.width;
    const tokenBytes = Row.bytes(this.tokens.fieldCount);
    const first = this.tokens.at(start + cell.firstShift);
    const last = this.tokens.at(end + cell.lastShift);
    this.lookUpNew(cell, first, last);
    const lone = cell.members.length == 1 ? cell.members[0] : null;
    scores -= step * before;
    for (let token = first; token < last; token += tokenBytes, scores += step) {
      const known = cell.knownOf(token);
      const sum = load<i32>(known);
      if (lone) lone.add(load<i32>(known, 4), scores);
      else Row.add(scores, sum > 0 ? this.kept.at(sum) : this.sumUp(cell, known, size), size);
    }
  }

  private lookUpNew(cell: CellWindows, first: usize, last: usize): void {
    const wanted = this.wanted;
    const column = cell.column;
    wanted.length = 0;
    cell.known.padTo((column.derived.length / column.derivedCount) * (1 + cell.members.length));
    for (let token = first; token < last; token += Row.bytes(this.tokens.fieldCount)) {
      if (load<i32>(cell.knownOf(token)) != 0) continue;
      store<i32>(cell.knownOf(token), -1);
      wanted.push(<i32>token);
    }
    for (let i = 0; wanted.length > 0 && i < cell.members.length; i++) {
      const handles = cell.members[i].find(wanted);
      for (let k = 0; k < wanted.length; k++) store<i32>(cell.knownOf(wanted[k]) + 4 * i, handles[k], 4);
    }
  }

  /** Returns the sum of a cell's blocks, and keeps it if the cell is a common one. */
  private sumUp(cell: CellWindows, known: usize, size: i32): usize {
    const kept = this.kept;
    const seen = load<i32>(known);
    const isKept = seen == -COMMON && kept.length + size <= MOST_KEPT;
    store<i32>(known, isKept ? kept.length : max(-COMMON, seen - 1));
    const sum = isKept ? kept.extend(size) : this.sum.resize(size);
    Row.fill(sum, 0, size);
    for (let i = 0; i < cell.members.length; i++) {
      const blocks = cell.members[i];
      blocks.add(
        load<i32>(known + 4 * i, 4),
        sum + Row.bytes((cell.lastShift - blocks.window.lastShift) * this.width),
      );
    }
    return sum;
  }

  private forget(): void {
    this.generation = this.tokens.generation;
    this.valueKeys.clear();
    for (let i = 0; i < this.windows.length; i++) this.windows[i].clear();
    for (let i = 0; i < this.columns.length; i++) this.columns[i].known.length = 0;
  }
}
