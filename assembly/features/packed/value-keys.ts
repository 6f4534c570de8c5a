import { Ints, Vector } from '../../numeric/vector';
import { StringTable } from '../strings/strings';
import { Window } from '../windows';
import { Bytes } from './bytes';
import { appendKey, Section } from './section';

/** Makes the keys of a section's windows from the values of tokens, each of which it spells only once. */
export class ValueKeys {
  /** By a value's id: where `keys` has the length of its key, in four bytes, and then that key; or 0. */
  private readonly starts: Ints = new Ints();
  private readonly keys: Bytes = new Bytes();
  private readonly text: Vector<u16> = new Vector<u16>();

  constructor(
    private readonly section: Section,
    private readonly values: StringTable,
  ) {}

  /** Call first, and whenever the values get other ids. */
  clear(): void {
    this.starts.length = 0;
    this.keys.resize(1);
  }

  /** Appends the key that a window has at a token. */
  append(window: Window, token: usize, target: Bytes): void {
    const section = this.section;
    if (window.fields.length != 1 && window.separator != section.separator) {
      this.text.length = 0;
      window.appendText(token, this.values, this.text);
      appendKey(section.pieces, section.separator, this.text.data, this.text.length, target);
      return;
    }
    for (let macro = 0; macro < window.fields.length; macro++) {
      const id = load<i32>(token + 4 * window.fields[macro]);
      if (id >= this.starts.length || this.starts[id] == 0) this.spell(id);
      const key = this.keys.at(this.starts[id]);
      inline.always(target.appendShort(key + 4, load<i32>(key)));
    }
  }

  private spell(id: i32): void {
    const values = this.values;
    const keys = this.keys;
    const start = keys.length;
    this.starts.padTo(values.size);
    this.starts[id] = start;
    keys.extend(4);
    appendKey(this.section.pieces, this.section.separator, values.textOf(id), values.lengthOf(id), keys);
    store<i32>(keys.at(start), keys.length - start - 4);
  }
}
