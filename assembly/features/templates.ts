import { Packet } from '../numeric/packet';
import { Ints, Vector } from '../numeric/vector';
import { ExpansionCache } from './expansion-cache';
import { StringTable } from './strings';

/** Macros look at most this far. The first values are `_B-8` to `_B-1`, then `_B+1` to `_B+8`. */
const REACH = 8;
/** Outside training a template's cache starts afresh at this size, so that memory stays flat. */
const MAX_CACHED = 60_000;
/** The cache holds an attribute's id plus this, which keeps both it and "unknown" apart from "not yet seen". */
const ID_SHIFT = 2;

class Template {
  /** The ids of the text around the macros, and each macro's cell, counted from the token's first. */
  readonly literals: Ints = new Ints();
  readonly cells: Ints = new Ints();
  readonly cache: ExpansionCache = new ExpansionCache();
}

/**
 * Expands templates over tokens. A token is a row of fields, each the id of a string in `values`. An attribute
 * is its expanded string; the ids only key a cache, which spares building that string twice.
 */
export class Templates {
  readonly values: StringTable = new StringTable();
  /** The result of `expand`: for each position, the id of each template's attribute, or −1 if it is unknown. */
  readonly ids: Ints = new Ints();
  private readonly literals: StringTable = new StringTable();
  private readonly groups: Template[][] = [];
  private readonly text: Vector<u16> = new Vector<u16>();
  /** The tokens, between REACH rows of padding. */
  private readonly cells: Ints = new Ints();
  private readonly fieldCount: i32;

  /** Reads the field count, then groups of templates: one group for each kind of site. */
  constructor(packet: Packet) {
    this.fieldCount = packet.int();
    for (let groups = packet.int(); groups > 0; groups--) {
      const group: Template[] = [];
      for (let templates = packet.int(); templates > 0; templates--) group.push(this.readTemplate(packet));
      this.groups.push(group);
    }
  }

  forgetValues(): void {
    this.values.clear();
    for (let group = 0; group < this.groups.length; group++) {
      for (let i = 0; i < this.groups[group].length; i++) this.groups[group][i].cache.clear();
    }
  }

  /** Reads `length` tokens, which the next calls of `expand` refer to. */
  readTokens(packet: Packet, length: i32): void {
    const padding = REACH * this.fieldCount;
    const cells = this.cells;
    const size = length * this.fieldCount;
    cells.resize(size + 2 * padding);
    memory.copy(cells.at(padding), packet.take(size), 4 * <usize>size);
    for (let row = 0, i = 0; row < REACH; row++) {
      for (let field = 0; field < this.fieldCount; field++, i++) {
        cells[i] = row;
        cells[padding + size + i] = REACH + row;
      }
    }
  }

  /** Fills `ids` for a range of positions, a template at a time, and returns how many templates the group has. */
  expand(group: i32, start: i32, end: i32, names: StringTable, mayAdd: bool): i32 {
    const templates = this.groups[group];
    const count = templates.length;
    const tokenBytes = <usize>(4 * this.fieldCount);
    this.ids.resize(count * (end - start));
    for (let k = 0; k < count; k++) {
      const template = templates[k];
      if (!mayAdd && template.cache.count > MAX_CACHED) template.cache.clear();
      let token = this.cells.at((REACH + start) * this.fieldCount);
      for (
        let at = this.ids.at(k), left = end - start;
        left > 0;
        left--, at += 4 * <usize>count, token += tokenBytes
      ) {
        const cached = Templates.find(template, token);
        if (load<i32>(cached) == 0)
          store<i32>(cached, this.lookUp(template, token, names, mayAdd) + ID_SHIFT);
        store<i32>(at, load<i32>(cached) - ID_SHIFT);
      }
    }
    return count;
  }

  @inline
  private static value(template: Template, macro: i32, token: usize): i32 {
    return macro < template.cells.length ? load<i32>(token + 4 * template.cells[macro]) : 0;
  }

  /** A key of more than three ids is a chain of entries, each named in the next by a negative number. */
  @inline
  private static find(template: Template, token: usize): usize {
    const cache = template.cache;
    let first = Templates.value(template, 0, token);
    if (template.cells.length <= 1) return cache.ofOne(first);
    let cached: usize = 0;
    for (let macro = 1; macro < template.cells.length; macro += 2) {
      if (cached != 0) {
        if (load<i32>(cached) == 0) store<i32>(cached, -cache.count);
        first = load<i32>(cached);
      }
      cached = cache.ofThree(
        first,
        Templates.value(template, macro, token),
        Templates.value(template, macro + 1, token),
      );
    }
    return cached;
  }

  private readTemplate(packet: Packet): Template {
    const template = new Template();
    const macroCount = packet.int();
    template.literals.push(this.literals.read(packet, true));
    for (let i = 0; i < macroCount; i++) {
      const offset = packet.int();
      template.cells.push(offset * this.fieldCount + packet.int());
      template.literals.push(this.literals.read(packet, true));
    }
    return template;
  }

  private lookUp(template: Template, token: usize, names: StringTable, mayAdd: bool): i32 {
    this.text.length = 0;
    this.write(this.literals, template.literals[0]);
    for (let macro = 0; macro < template.cells.length; macro++) {
      this.write(this.values, Templates.value(template, macro, token));
      this.write(this.literals, template.literals[macro + 1]);
    }
    return names.idOf(this.text.data, this.text.length, mayAdd);
  }

  @inline
  private write(strings: StringTable, id: i32): void {
    const length = strings.lengthOf(id);
    const source = strings.textOf(id);
    const target = this.text.extend(length);
    for (let at: usize = 0; at < <usize>(2 * length); at += 16)
      v128.store(target + at, v128.load(source + at));
  }
}
