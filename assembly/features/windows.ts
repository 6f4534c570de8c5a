import { floatCount } from '../numeric/memory';
import { Packet } from '../numeric/packet';
import { Ints, Vector } from '../numeric/vector';
import { StringTable } from './strings/strings';

export class Template {
  /** The ids of the text around the macros. */
  readonly literals: Ints = new Ints();

  /** It gives a site's attribute number `index`, from the window that lies `shift` tokens on. */
  constructor(
    readonly index: i32,
    readonly shift: i32,
  ) {}
}

/** Some fields of neighbouring tokens, such as a word or a pair of tags, and the templates that read just those. */
export class Window {
  /** Counted from the first field of the first macro's token. */
  readonly fields: Ints = new Ints();
  /** In order of their shifts, which all differ. They have the same text between their macros. */
  readonly templates: Template[] = [];
  firstShift: i32 = 0;
  lastShift: i32 = 0;
  /** The one unit that stands between all its macros, or −1. */
  separator: i32 = -1;

  /** Reads a counted list of (row, field), and one of templates, each an index, a shift and its literals. */
  constructor(
    packet: Packet,
    fieldCount: i32,
    readonly literals: StringTable,
  ) {
    for (let left = packet.int(); left > 0; left--) {
      const row = packet.int();
      this.fields.push(row * fieldCount + packet.int());
    }
    for (let left = packet.int(); left > 0; left--) {
      const index = packet.int();
      const template = new Template(index, packet.int());
      for (let i = 0; i <= this.fields.length; i++) template.literals.push(literals.read(packet, true));
      this.templates.push(template);
      this.lastShift = template.shift;
    }
    const first = this.templates[0];
    this.firstShift = first.shift;
    const between = this.fields.length < 2 ? -1 : first.literals[1];
    if (between >= 0 && literals.lengthOf(between) == 1) this.separator = load<u16>(literals.textOf(between));
    for (let macro = 2; macro < this.fields.length; macro++)
      if (first.literals[macro] != between) this.separator = -1;
  }

  /** A block has a row for each shift, from the last to the first. That is the order of the sites that they reach. */
  get rowCount(): i32 {
    return this.lastShift - this.firstShift + 1;
  }

  widthOf(rowWidth: i32): i32 {
    return floatCount(<i64>this.rowCount * rowWidth);
  }

  value(macro: i32, token: usize): i32 {
    return macro < this.fields.length ? load<i32>(token + 4 * this.fields[macro]) : 0;
  }

  /** Appends a token's text from the first macro to the last. */
  appendText(token: usize, values: StringTable, text: Vector<u16>): void {
    for (let macro = 0; macro < this.fields.length; macro++) {
      if (macro > 0) this.literals.appendTo(text, this.templates[0].literals[macro]);
      values.appendTo(text, this.value(macro, token));
    }
  }

  /** How long that text is in an attribute's name, or −1 if the template cannot give the name. */
  lengthIn(template: Template, name: usize, length: i32): i32 {
    const literals = this.literals;
    const macros = this.fields.length;
    const first = template.literals[0];
    const last = template.literals[macros];
    const before = literals.lengthOf(first);
    const after = macros == 0 ? 0 : literals.lengthOf(last);
    const between = length - before - after;
    if (between < 0 || (macros == 0 && between > 0)) return -1;
    if (StringTable.sharedPrefix(literals.textOf(first), name, before) < before) return -1;
    const end = name + 2 * (before + between);
    return StringTable.sharedPrefix(literals.textOf(last), end, after) < after ? -1 : between;
  }

  /** Where that text starts in a name that the template gives. */
  textIn(template: Template, name: usize): usize {
    return name + 2 * this.literals.lengthOf(template.literals[0]);
  }
}
