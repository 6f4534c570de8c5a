import { packet } from '../../io';
import { touchEach } from '../../numeric/prefetch';
import { Ints, Vector } from '../../numeric/vector';
import { SiteReader } from '../site-reader';
import { Store } from '../store/store';
import { StringBatch } from '../strings/string-batch';
import { ExpansionCache, FEW_CACHED } from './expansion-cache';
import { Expansion, Templates } from './templates';
import { Tokens } from './tokens';
import { WindowIndex, WindowTexts } from './window-index';

const POSITIONS_AT_ONCE = 256;

class Expansions {
  /** Has where the attributes for some values end in `known.ids`. */
  readonly cache: ExpansionCache;

  constructor(readonly known: WindowTexts) {
    this.cache = new ExpansionCache(known.window);
  }
}

/**
 * Expands templates over tokens. An attribute is its expanded string; the ids of values only key a cache, which
 * spares building a window's text twice. Templates that differ only by a shift share one look-up in it.
 */
export class Expander extends Expansion {
  /** The result of `expand`: for each position, the id of each template's attribute, or −1 if it is unknown. */
  private readonly ids: Ints = new Ints();
  private tokens!: Tokens;
  private readonly groups: Expansions[][] = [];
  private readonly starts: Ints = new Ints();
  /** The tokens whose values no cache has, and their texts. */
  private readonly unseen: Ints = new Ints();
  private readonly batch: StringBatch = new StringBatch();
  private readonly text: Vector<u16> = new Vector<u16>();
  /** That of each group's table. */
  private readonly indexes: WindowIndex[] = [];

  constructor(private readonly store: Store) {
    super();
  }

  addSites(templates: Templates, group: i32, start: i32, end: i32, reader: SiteReader | null): void {
    const store = this.store;
    const table = templates.groups[group].table;
    if (this.groups.length == 0) this.prepare(templates);
    for (let first = start; first < end; first += POSITIONS_AT_ONCE) {
      const positions = min(POSITIONS_AT_ONCE, end - first);
      const count = this.expand(group, first, first + positions);
      for (let i = 0; i < positions; i++) {
        store.addNamed(store.beginSite(table), this.ids.at(i * count), count);
        if (reader) reader.read(packet);
      }
    }
  }

  private prepare(templates: Templates): void {
    this.tokens = templates.tokens;
    for (let i = 0; i < templates.groups.length; i++) {
      const group = templates.groups[i];
      const index = WindowIndex.of(this.store.table(group.table).names, templates.windowsOf(group.table));
      const windows: Expansions[] = [];
      for (let k = 0; k < group.windows.length; k++)
        windows.push(new Expansions(index.windows[group.first + k]));
      this.groups.push(windows);
      this.indexes.push(index);
    }
  }

  /** Fills `ids` for a range of positions, and returns how many templates the group has. */
  private expand(group: i32, start: i32, end: i32): i32 {
    const windows = this.groups[group];
    const index = this.indexes[group];
    let count = 0;
    for (let i = 0; i < windows.length; i++) count += windows[i].known.window.templates.length;
    if (count > 0) index.update();
    this.ids.resize(count * (end - start));
    for (let i = 0; i < windows.length; i++) {
      const known = windows[i].known;
      this.findTexts(windows[i], start + known.window.firstShift, end + known.window.lastShift);
      for (let k = 0; k < known.window.templates.length; k++) this.fill(index, known, k, count);
    }
    return count;
  }

  /** Sets `starts`: for a range of tokens, where the attributes of their texts start in the window's `ids`. */
  private findTexts(expansions: Expansions, first: i32, end: i32): void {
    const known = expansions.known;
    const starts = this.starts;
    const count = known.window.templates.length;
    starts.resize(end - first);
    expansions.cache.find(this.tokens, first, starts, this.unseen);
    if (this.unseen.length > 0) this.lookUpUnseen(known, first);
    for (let at = starts.data, last = starts.at(starts.length); at < last; at += 4)
      store<i32>(at, load<i32>(load<usize>(at)) - count);
    if (known.ids.length > FEW_CACHED) touchEach(known.ids.data, starts, 4);
  }

  /** Writes to the cache, while `starts` has addresses in it. */
  private lookUpUnseen(known: WindowTexts, first: i32): void {
    const unseen = this.unseen;
    const text = this.text;
    text.length = 0;
    for (let i = 0; i < unseen.length; i++) {
      const start = text.length;
      known.window.appendText(this.tokens.at(first + unseen[i]), this.tokens.values, text);
      this.batch.add(2 * <usize>start, text.length - start);
    }
    this.batch.lookUp(known.texts, text.data, this.store.isLearning);
    known.pad();
    for (let i = 0; i < unseen.length; i++)
      store<i32>(<usize>this.starts[unseen[i]], known.startOf(this.batch.ids[i] + 1));
  }

  /** Writes to `ids` the attributes of a window's template `k`, which is one of `count` in its group. */
  private fill(index: WindowIndex, known: WindowTexts, k: i32, count: i32): void {
    const template = known.window.templates[k];
    const step = <usize>(4 * count);
    const end = this.ids.at(this.ids.length);
    let from = this.starts.at(template.shift - known.window.firstShift);
    let ids = known.ids.at(k);
    for (let at = this.ids.at(template.index); at < end; at += step, from += 4) {
      let id = load<i32>(ids + 4 * load<usize>(from));
      if (id < 0 && this.store.isLearning) {
        id = index.add(known, load<i32>(from), k);
        ids = known.ids.at(k);
      }
      store<i32>(at, id);
    }
  }
}
