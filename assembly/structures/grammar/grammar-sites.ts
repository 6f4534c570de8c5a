import { Store } from '../../features/store/store';
import { CONSTANT_ROW } from '../../features/weights/table';
import { Packet } from '../../numeric/packet';
import { Ints, Vector } from '../../numeric/vector';

export const WORD_TABLE = 0;
export const RULE_TABLE = 1;
export const SPAN_TABLE = 2;

const SLASH: u16 = 47;
/** The classes of the word before a span, of its first, its last and the word after it; and its width. */
const FIELD_COUNT = 5;

/** Adds the sites that follow a sentence's words: the one that holds the rules, and one for each span. */
export class GrammarSites {
  /** Where each string is in the packet. */
  private readonly strings: Vector<usize> = new Vector<usize>();
  private readonly name: Vector<u16> = new Vector<u16>();
  private readonly ids: Ints = new Ints();

  /**
   * Reads a counted list of templates, each a set of fields as bits; the class of each word, with one more at
   * either end; and a name for each width. An attribute is its template as one character, then its fields.
   */
  add(store: Store, packet: Packet, length: i32): void {
    // The words' templates have begun the site of the rules, unless there is only one word.
    store.add(length > 1 ? store.site(store.siteCount - 1) : store.beginSite(RULE_TABLE), CONSTANT_ROW, 1);
    const table = store.table(SPAN_TABLE);
    const count = packet.int();
    const templates = packet.take(count);
    this.strings.length = 0;
    for (let i = 0; i < 2 * length + 2; i++) {
      const string = packet.take(1);
      packet.text(load<i32>(string));
      this.strings.push(string);
    }
    this.ids.resize(count);
    for (let start = 0; start < length; start++) {
      for (let end = start + 1; end <= length; end++) {
        for (let i = 0; i < count; i++) {
          this.writeName(load<i32>(templates + 4 * i), start, end, length);
          this.ids[i] = table.idOf(this.name.data, this.name.length, store.isLearning);
        }
        store.addNamed(store.beginSite(SPAN_TABLE), this.ids.data, count);
      }
    }
  }

  private writeName(template: i32, start: i32, end: i32, length: i32): void {
    const name = this.name;
    name.length = 0;
    name.push(<u16>template);
    for (let field = 0; field < FIELD_COUNT; field++) {
      if (((template >> field) & 1) == 0) continue;
      const string =
        this.strings[field < 2 ? start + field : field < 4 ? end + field - 2 : length + 1 + end - start];
      name.push(SLASH);
      for (let i = 0; i < load<i32>(string); i++) name.push(load<u16>(string + 2 * i, 4));
    }
  }
}
