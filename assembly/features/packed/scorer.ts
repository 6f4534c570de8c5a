import { packet } from '../../io';
import { Row } from '../../numeric/simd';
import { Floats, Ints } from '../../numeric/vector';
import { Scorer } from '../scorer';
import { SiteReader } from '../site-reader';
import { Store } from '../store/store';
import { Templates } from '../text/templates';
import { Table } from '../weights/table';
import { DENSE } from './blocks';
import { Varint } from './bytes';
import { Section } from './section';
import { settle } from './settle';
import { MOST_KEPT } from './window-blocks';
import { WindowScorer } from './window-scorer';

/** Tokens forget their values past so many units, which with all that is kept for them take about 3 MB. */
const MOST_UNITS = 1_000_000;

/** Scores the one example of a store whose tables are read where they lie in a model file. */
@final
export class PackedScorer extends Scorer {
  /** The scores that templates give the example's first sites. */
  private readonly fromTemplates: Floats = new Floats();
  /** The addresses of the weights of full rows: a site's, with their values, and by table those of dense components. */
  private readonly fullRows: Ints = new Ints();
  private readonly fullValues: Floats = new Floats();
  private readonly componentRows: Ints[] = [];
  private readonly kept: Floats = new Floats();
  private generation: i32 = 0;
  private readonly groups: (WindowScorer | null)[] = [];

  constructor(private readonly store: Store) {
    super();
  }

  /** As `Expansion.addSites`, but the sites get scores in place of rows. They must come before all others. */
  addSites(templates: Templates, index: i32, start: i32, end: i32, reader: SiteReader | null): void {
    const store = this.store;
    const group = templates.groups[index];
    while (this.groups.length <= index) this.groups.push(null);
    let scorer = this.groups[index];
    if (!scorer) {
      const section = changetype<Section>(store.tables[group.table].section);
      this.groups[index] = scorer = new WindowScorer(
        templates.tokens,
        group,
        section,
        store.tables[group.table].columns,
        this.kept,
      );
      templates.tokens.mostUnits = MOST_UNITS;
    }
    if (this.generation != templates.tokens.generation) {
      this.generation = templates.tokens.generation;
      // Pages cost nothing until they are used. No place in it may be 0.
      this.kept.reserve(MOST_KEPT);
      this.kept.resize(4);
    }
    if (store.siteCount == 0) this.fromTemplates.length = 0;
    scorer.score(start, end, this.fromTemplates);
    for (let position = start; position < end; position++) {
      store.beginSite(group.table);
      if (reader) reader.read(packet);
    }
  }

  score(store: Store, example: i32, scores: usize): void {
    const count = store.partCount(example);
    const given = min(count, this.fromTemplates.length);
    memory.copy(scores, this.fromTemplates.data, Row.bytes(given));
    memory.fill(scores + Row.bytes(given), 0, Row.bytes(count - given));
    for (let index = 0, sites = store.siteCount; index < sites; index++) {
      const site = store.site(index);
      if (site.rowCount > 0 || site.firstDense != -1) this.scoreSite(index, scores);
    }
  }

  /** Adds to the site's row, where templates may have left scores. */
  scoreSite(index: i32, scores: usize): void {
    const examples = this.store;
    const row = scores + Row.bytes(examples.site(index).offset);
    const source = examples.source;
    const isScored = source ? source.score(examples.site(index), row) : false;
    if (isScored) return;
    const table = examples.open(index);
    const section = changetype<Section>(table.section);
    const blocks = section.blocks;
    const fullHead = PackedScorer.fullHeadOf(table);
    const lastFull = blocks.end - min(blocks.end, <usize>(blocks.weightBytes * table.columns));
    const values = examples.values;
    const rows = examples.rows;
    const fullRows = this.fullRows.resize(examples.count);
    const fullValues = this.fullValues.resize(examples.count);
    const components =
      examples.site(index).firstDense < 0 ? 0 : this.addVector(examples.site(index).table, values, row);
    let full: usize = 0;
    for (let at = Row.bytes(components), end = Row.bytes(examples.count); at < end; at += 4) {
      const block = table.blockOf(load<i32>(rows + at));
      const value = load<f32>(values + at);
      if (!block) {
        const id = load<i32>(rows + at) - table.firstNamedRow;
        section.addFromWindows(table.names.textOf(id), table.names.lengthOf(id), value, row);
      } else if (<i64>Varint.read(block) == fullHead && Varint.end <= lastFull) {
        store<usize>(fullRows + full, Varint.end);
        store<f32>(fullValues + full, value);
        full += 4;
      } else blocks.add(block, value, row);
    }
    blocks.addFull(fullRows, fullValues, <i32>(full >> 2), row);
    settle(row, table.width, table.columns);
  }

  /** The head of a full row, which has a weight for every state; or −1 if the table can have none. */
  private static fullHeadOf(table: Table): i64 {
    return table.height == 1 ? (table.columns << 2) | DENSE : -1;
  }

  /** Adds the leading components of a dense vector whose rows are full, and returns their count. */
  private addVector(index: i32, values: usize, scores: usize): i32 {
    const table = this.store.tables[index];
    while (this.componentRows.length <= index) this.componentRows.push(new Ints());
    const rows = this.componentRows[index];
    const fullHead = PackedScorer.fullHeadOf(table);
    while (rows.length < table.denseWidth && <i64>Varint.read(table.handles[1 + rows.length]) == fullHead)
      rows.push(<i32>Varint.end);
    changetype<Section>(table.section).blocks.addFull(rows.data, values, rows.length, scores);
    return rows.length;
  }
}
