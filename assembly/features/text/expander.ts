import { packet } from '../../io';
import { touchEach } from '../../numeric/prefetch';
import { Ints, Vector } from '../../numeric/vector';
import { SiteReader } from '../site-reader';
import { Store } from '../store/store';
import { StringBatch } from '../strings/string-batch';
import { StringTable } from '../strings/strings';
import { Template, Window } from '../windows';
import { ExpansionCache } from './expansion-cache';
import { Expansion, Templates } from './templates';
import { Tokens } from './tokens';

/** A window's cache starts afresh at this size, so that memory stays flat. */
const MAX_CACHED = 60_000;
/** A table of no more entries stays in the processor's cache by itself. */
const FEW_CACHED = 2048;
/** In place of an attribute's id, until it is looked up. */
const UNSEEN = -2;
const POSITIONS_AT_ONCE = 256;

/** For each distinct set of a window's values, an attribute of each of its templates. */
class Expansions {
  readonly ids: Ints = new Ints();
  /** Has where they end in `ids`. */
  readonly cache: ExpansionCache = new ExpansionCache();
  /** That of the tokens whose values these are. */
  generation: i32 = 0;

  constructor(readonly window: Window) {}

  clear(): void {
    this.cache.clear();
    this.ids.length = 0;
  }

  /** Where the attributes for the values at a token start in `ids`. */
  @inline
  find(token: usize): i32 {
    const window = this.window;
    const count = window.templates.length;
    const cached = window.fields.length <= 1 ? this.cache.ofOne(window.value(0, token)) : this.hashed(token);
    if (load<i32>(cached) == 0) {
      for (let i = 0; i < count; i++) this.ids.push(UNSEEN);
      store<i32>(cached, this.ids.length);
    }
    return load<i32>(cached) - count;
  }

  /** A key of more than three ids is a chain of entries, each named in the next by a negative number. */
  @inline
  private hashed(token: usize): usize {
    const window = this.window;
    let first = window.value(0, token);
    let cached: usize = 0;
    for (let macro = 1; macro < window.fields.length; macro += 2) {
      if (cached != 0) {
        if (load<i32>(cached) == 0) store<i32>(cached, -this.cache.count);
        first = load<i32>(cached);
      }
      cached = this.cache.ofThree(first, window.value(macro, token), window.value(macro + 1, token));
    }
    return cached;
  }
}

/**
 * Expands templates over tokens. An attribute is its expanded string; the ids of values only key a cache, which
 * spares building that string twice. Templates that differ only by a shift share one look-up in it.
 */
export class Expander extends Expansion {
  /** The result of `expand`: for each position, the id of each template's attribute, or −1 if it is unknown. */
  private readonly ids: Ints = new Ints();
  private tokens!: Tokens;
  private readonly groups: Expansions[][] = [];
  private readonly starts: Ints = new Ints();
  /** The attributes that no cache has: their text, and for each the two addresses that wait for its id. */
  private readonly unseen: StringBatch = new StringBatch();
  private readonly text: Vector<u16> = new Vector<u16>();
  private readonly waiting: Ints = new Ints();

  constructor(private readonly store: Store) {
    super();
  }

  addSites(templates: Templates, group: i32, start: i32, end: i32, reader: SiteReader | null): void {
    const store = this.store;
    const table = templates.groups[group].table;
    if (this.groups.length == 0) this.prepare(templates);
    for (let first = start; first < end; first += POSITIONS_AT_ONCE) {
      const positions = min(POSITIONS_AT_ONCE, end - first);
      const count = this.expand(group, first, first + positions, store.table(table).names, store.isLearning);
      for (let i = 0; i < positions; i++) {
        store.addNamed(store.beginSite(table), this.ids.at(i * count), count);
        if (reader) reader.read(packet);
      }
    }
  }

  private prepare(templates: Templates): void {
    this.tokens = templates.tokens;
    for (let i = 0; i < templates.groups.length; i++) {
      const windows = templates.groups[i].windows;
      const group: Expansions[] = [];
      for (let k = 0; k < windows.length; k++) group.push(new Expansions(windows[k]));
      this.groups.push(group);
    }
  }

  /** Fills `ids` for a range of positions, and returns how many templates the group has. */
  private expand(group: i32, start: i32, end: i32, names: StringTable, mayAdd: bool): i32 {
    const windows = this.groups[group];
    const waiting = this.waiting;
    let count = 0;
    for (let i = 0; i < windows.length; i++) count += windows[i].window.templates.length;
    this.ids.resize(count * (end - start));
    this.text.length = waiting.length = 0;
    for (let i = 0; i < windows.length; i++) this.expandWindow(windows[i], start, end, count);
    if (waiting.length > 0) this.unseen.lookUp(names, this.text.data, mayAdd);
    for (let i = 0; i < waiting.length; i++) store<i32>(<usize>waiting[i], this.unseen.ids[i >> 1]);
    return count;
  }

  private expandWindow(known: Expansions, start: i32, end: i32, count: i32): void {
    const window = known.window;
    const templates = window.templates;
    const first = start + window.firstShift;
    const starts = this.starts;
    if (known.cache.count > MAX_CACHED || known.generation != this.tokens.generation) known.clear();
    known.generation = this.tokens.generation;
    starts.resize(end + window.lastShift - first);
    if (known.cache.count > FEW_CACHED) {
      for (let i = 0; i < starts.length; i++) {
        const token = this.tokens.at(first + i);
        starts[i] = <i32>(
          known.cache.homeOf(window.value(0, token), window.value(1, token), window.value(2, token))
        );
      }
      touchEach(0, starts, 1);
    }
    for (let i = 0; i < starts.length; i++) starts[i] = known.find(this.tokens.at(first + i));
    if (known.ids.length > FEW_CACHED) touchEach(known.ids.data, starts, 4);
    const step = <usize>(4 * count);
    for (let k = 0; k < templates.length; k++) {
      const template = templates[k];
      const ids = known.ids.at(k);
      let from = starts.at(start + template.shift - first);
      for (let at = this.ids.at(template.index), position = start; position < end; position++, at += step) {
        const cached = ids + 4 * load<usize>(from);
        store<i32>(at, load<i32>(cached));
        if (load<i32>(cached) == UNSEEN) this.ask(window, template, position, at, cached);
        from += 4;
      }
    }
  }

  private ask(window: Window, template: Template, position: i32, result: usize, cached: usize): void {
    const text = this.text;
    const start = text.length;
    const macros = window.fields.length;
    window.literals.appendTo(text, template.literals[0]);
    window.appendText(this.tokens.at(position + template.shift), this.tokens.values, text);
    if (macros > 0) window.literals.appendTo(text, template.literals[macros]);
    this.unseen.add(2 * <usize>start, text.length - start);
    this.waiting.push(<i32>result);
    this.waiting.push(<i32>cached);
  }
}
