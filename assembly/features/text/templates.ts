import { Packet } from '../../numeric/packet';
import { touchEach } from '../../numeric/prefetch';
import { Ints, Vector } from '../../numeric/vector';
import { StringBatch } from '../strings/string-batch';
import { StringTable } from '../strings/strings';
import { ExpansionCache } from './expansion-cache';
import { Tokens } from './tokens';

/** A window's cache starts afresh at this size, so that memory stays flat. */
const MAX_CACHED = 60_000;
/** A table of no more entries stays in the processor's cache by itself. */
const FEW_CACHED = 2048;
/** In place of an attribute's id, until it is looked up. */
const UNSEEN = -2;

class Template {
  /** The ids of the text around the macros. */
  readonly literals: Ints = new Ints();

  /** It gives a site's attribute number `index`, from the window that lies `shift` tokens on. */
  constructor(
    readonly index: i32,
    readonly shift: i32,
  ) {}
}

/** Some fields of neighbouring tokens, such as a word or a pair of tags, and the templates that read just those. */
class Window {
  /** Counted from the first field of the first macro's token. */
  readonly fields: Ints = new Ints();
  /** In order of their shifts. */
  readonly templates: Template[] = [];
  /** For each distinct set of values, an attribute of each template. `cache` has where they end. */
  readonly ids: Ints = new Ints();
  readonly cache: ExpansionCache = new ExpansionCache();

  clear(): void {
    this.cache.clear();
    this.ids.length = 0;
  }

  value(macro: i32, token: usize): i32 {
    return macro < this.fields.length ? load<i32>(token + 4 * this.fields[macro]) : 0;
  }

  /** Where the attributes for the values at a token start in `ids`. */
  @inline
  find(token: usize): i32 {
    const count = this.templates.length;
    const cached = this.fields.length <= 1 ? this.cache.ofOne(this.value(0, token)) : this.hashed(token);
    if (load<i32>(cached) == 0) {
      for (let i = 0; i < count; i++) this.ids.push(UNSEEN);
      store<i32>(cached, this.ids.length);
    }
    return load<i32>(cached) - count;
  }

  /** A key of more than three ids is a chain of entries, each named in the next by a negative number. */
  @inline
  private hashed(token: usize): usize {
    let first = this.value(0, token);
    let cached: usize = 0;
    for (let macro = 1; macro < this.fields.length; macro += 2) {
      if (cached != 0) {
        if (load<i32>(cached) == 0) store<i32>(cached, -this.cache.count);
        first = load<i32>(cached);
      }
      cached = this.cache.ofThree(first, this.value(macro, token), this.value(macro + 1, token));
    }
    return cached;
  }
}

/**
 * Expands templates over tokens. An attribute is its expanded string; the ids of values only key a cache, which
 * spares building that string twice. Templates that differ only by a shift share one look-up in it.
 */
export class Templates {
  readonly tokens: Tokens;
  /** The result of `expand`: for each position, the id of each template's attribute, or −1 if it is unknown. */
  readonly ids: Ints = new Ints();
  private readonly literals: StringTable = new StringTable();
  private readonly groups: Window[][] = [];
  private readonly starts: Ints = new Ints();
  /** The attributes that no cache has: their text, and for each the two addresses that wait for its id. */
  private readonly unseen: StringBatch = new StringBatch();
  private readonly text: Vector<u16> = new Vector<u16>();
  private readonly waiting: Ints = new Ints();

  /** Reads what `Tokens` does, then groups of windows: one group for each kind of site. */
  constructor(packet: Packet) {
    this.tokens = new Tokens(packet);
    for (let groups = packet.int(); groups > 0; groups--) {
      const group: Window[] = [];
      for (let windows = packet.int(); windows > 0; windows--) group.push(this.readWindow(packet));
      this.groups.push(group);
    }
  }

  /** As `Tokens.readCells`. The next calls of `expand` refer to these tokens. */
  readCells(packet: Packet, length: i32, unknown: Ints): void {
    if (this.tokens.mustForget) {
      this.tokens.forget();
      for (let group = 0; group < this.groups.length; group++)
        for (let i = 0; i < this.groups[group].length; i++) this.groups[group][i].clear();
    }
    this.tokens.readCells(packet, length, unknown);
  }

  /** Fills `ids` for a range of positions, and returns how many templates the group has. */
  expand(group: i32, start: i32, end: i32, names: StringTable, mayAdd: bool): i32 {
    const windows = this.groups[group];
    const waiting = this.waiting;
    let count = 0;
    for (let i = 0; i < windows.length; i++) count += windows[i].templates.length;
    this.ids.resize(count * (end - start));
    this.text.length = waiting.length = 0;
    for (let i = 0; i < windows.length; i++) this.expandWindow(windows[i], start, end, count);
    if (waiting.length > 0) this.unseen.lookUp(names, this.text.data, mayAdd);
    for (let i = 0; i < waiting.length; i++) store<i32>(<usize>waiting[i], this.unseen.ids[i >> 1]);
    return count;
  }

  private expandWindow(window: Window, start: i32, end: i32, count: i32): void {
    const templates = window.templates;
    const first = start + templates[0].shift;
    const starts = this.starts;
    if (window.cache.count > MAX_CACHED) window.clear();
    starts.resize(end + templates[templates.length - 1].shift - first);
    if (window.cache.count > FEW_CACHED) {
      for (let i = 0; i < starts.length; i++) {
        const token = this.tokens.at(first + i);
        starts[i] = <i32>(
          window.cache.homeOf(window.value(0, token), window.value(1, token), window.value(2, token))
        );
      }
      touchEach(0, starts, 1);
    }
    for (let i = 0; i < starts.length; i++) starts[i] = window.find(this.tokens.at(first + i));
    if (window.ids.length > FEW_CACHED) touchEach(window.ids.data, starts, 4);
    const step = <usize>(4 * count);
    for (let k = 0; k < templates.length; k++) {
      const template = templates[k];
      const known = window.ids.at(k);
      let from = starts.at(start + template.shift - first);
      for (let at = this.ids.at(template.index), position = start; position < end; position++, at += step) {
        const cached = known + 4 * load<usize>(from);
        store<i32>(at, load<i32>(cached));
        if (load<i32>(cached) == UNSEEN) this.ask(window, template, position, at, cached);
        from += 4;
      }
    }
  }

  private ask(window: Window, template: Template, position: i32, result: usize, cached: usize): void {
    const token = this.tokens.at(position + template.shift);
    const start = this.text.length;
    this.write(this.literals, template.literals[0]);
    for (let macro = 0; macro < window.fields.length; macro++) {
      this.write(this.tokens.values, window.value(macro, token));
      this.write(this.literals, template.literals[macro + 1]);
    }
    this.unseen.add(2 * <usize>start, this.text.length - start);
    this.waiting.push(<i32>result);
    this.waiting.push(<i32>cached);
  }

  @inline
  private write(strings: StringTable, id: i32): void {
    const length = strings.lengthOf(id);
    const source = strings.textOf(id);
    const target = this.text.extend(length);
    for (let at: usize = 0; at < <usize>(2 * length); at += 16)
      v128.store(target + at, v128.load(source + at));
  }

  /** Reads a counted list of (row, field), and one of templates, each an index, a shift and its literals. */
  private readWindow(packet: Packet): Window {
    const window = new Window();
    for (let left = packet.int(); left > 0; left--) {
      const row = packet.int();
      window.fields.push(row * this.tokens.fieldCount + packet.int());
    }
    for (let left = packet.int(); left > 0; left--) {
      const index = packet.int();
      const template = new Template(index, packet.int());
      for (let i = 0; i <= window.fields.length; i++)
        template.literals.push(this.literals.read(packet, true));
      window.templates.push(template);
    }
    return window;
  }
}
