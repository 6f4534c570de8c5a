import { Ints, Vector } from '../../numeric/vector';
import { StringBatch } from '../strings/string-batch';
import { Speller, StringTable } from '../strings/strings';
import { Template, Window } from '../windows';

/** So many names are looked up together. */
const BATCH = 256;

/** The attributes that one window's templates give. */
export class WindowTexts {
  /** The distinct texts from the first macro to the last. */
  readonly texts: StringTable = new StringTable();
  /** For an unknown text and then for each of those, the id of each template's attribute, or −1. */
  readonly ids: Ints = new Ints();
  /** For each template, whether another one may give the same name. */
  readonly overlaps: Ints = new Ints();

  constructor(
    readonly window: Window,
    readonly number: i32,
  ) {
    this.pad();
  }

  /** Where the attributes of a text start in `ids`. */
  startOf(text: i32): i32 {
    return (text + 1) * this.window.templates.length;
  }

  /** Makes room in `ids` for the texts that are new. */
  pad(): void {
    const ids = this.ids;
    const count = this.startOf(this.texts.size) - ids.length;
    for (let at = ids.extend(count); at < ids.at(ids.length); at += 16) v128.store(at, i32x4.splat(-1));
  }
}

/**
 * The names of a table by window, text and template. Each name stands under every template that could give it, so an
 * attribute that is not here is new. It then gets an id at once, and a string only if one is asked for.
 */
export class WindowIndex extends Speller {
  readonly windows: WindowTexts[] = [];
  /** The names that no template gives. */
  readonly others: Ints = new Ints();
  private indexedCount: i32 = 0;
  /** For each name that has no string yet: its window, and its place in that window's `ids`. */
  private readonly deferred: Ints = new Ints();
  private readonly batch: StringBatch = new StringBatch();
  private readonly text: Vector<u16> = new Vector<u16>();
  /** For each text of the batch: the name that has it, and the template. */
  private readonly found: Ints = new Ints();
  private readonly isFound: Ints = new Ints();

  private constructor(private readonly names: StringTable) {
    super();
  }

  /** The one index of these names, up to date. A table's windows never change. */
  static of(names: StringTable, windows: Window[]): WindowIndex {
    if (!names.speller) {
      const made = new WindowIndex(names);
      for (let i = 0; i < windows.length; i++) made.addWindow(windows[i]);
      names.speller = made;
    }
    const index = changetype<WindowIndex>(names.speller);
    index.update();
    return index;
  }

  /** Takes in the names that came to the table some other way. */
  update(): void {
    const size = this.names.size;
    if (this.indexedCount == size) return;
    this.names.spell();
    for (let id = this.indexedCount; id < size; id += BATCH) this.indexNames(id, min(id + BATCH, size));
    this.indexedCount = size;
  }

  /** Adds the attribute of template `k` for the text that has this `start`, and returns its id. `ids` may move. */
  add(known: WindowTexts, start: i32, k: i32): i32 {
    const id = this.names.defer();
    const deferred = this.deferred.extend(2);
    store<i32>(deferred, known.number);
    store<i32>(deferred, start + k, 4);
    known.ids[start + k] = id;
    if (known.overlaps[k]) this.update();
    else this.indexedCount++;
    return id;
  }

  /** As `StringTable.idOf` without adding, but it spells no names. */
  find(name: usize, length: i32): i32 {
    for (let i = 0; i < this.windows.length; i++) {
      const known = this.windows[i];
      const window = known.window;
      for (let k = 0; k < window.templates.length; k++) {
        const between = window.lengthIn(window.templates[k], name, length);
        if (between < 0) continue;
        const text = known.texts.idOf(window.textIn(window.templates[k], name), between, false);
        const id = known.ids[known.startOf(text) + k];
        if (id >= 0) return id;
      }
    }
    return this.names.idOfHashed(name, length, StringTable.hash(name, length), false);
  }

  spell(): void {
    const deferred = this.deferred;
    for (let i = 0; i < deferred.length; i += 2 * BATCH)
      this.spellSome(i, min(i + 2 * BATCH, deferred.length));
    deferred.length = 0;
  }

  forget(): void {
    for (let i = 0; i < this.windows.length; i++) this.windows[i].ids.minusOnes(this.windows[i].ids.length);
    this.indexedCount = this.others.length = this.deferred.length = 0;
  }

  private addWindow(window: Window): void {
    const known = new WindowTexts(window, this.windows.length);
    known.overlaps.zeros(window.templates.length);
    this.windows.push(known);
    for (let k = 0; k < window.templates.length; k++) {
      for (let i = 0; i < this.windows.length; i++) {
        const other = this.windows[i];
        for (let j = 0; j < (other == known ? k : other.overlaps.length); j++) {
          if (WindowIndex.mayAgree(window, window.templates[k], other.window, other.window.templates[j]))
            known.overlaps[k] = other.overlaps[j] = 1;
        }
      }
    }
  }

  /** Whether two templates may give the same name, going by the text before their first macros. */
  private static mayAgree(a: Window, ofA: Template, b: Window, ofB: Template): bool {
    const literals = a.literals;
    const lengthOfA = literals.lengthOf(ofA.literals[0]);
    const lengthOfB = literals.lengthOf(ofB.literals[0]);
    const length = min(lengthOfA, lengthOfB);
    if (lengthOfA != lengthOfB && (lengthOfA < lengthOfB ? a : b).fields.length == 0) return false;
    const first = literals.textOf(ofA.literals[0]);
    return StringTable.sharedPrefix(first, literals.textOf(ofB.literals[0]), length) == length;
  }

  private spellSome(start: i32, end: i32): void {
    const text = this.text;
    text.length = 0;
    for (let i = start; i < end; i += 2) {
      const known = this.windows[this.deferred[i]];
      const window = known.window;
      const count = window.templates.length;
      const literals = window.templates[this.deferred[i + 1] % count].literals;
      const first = text.length;
      window.literals.appendTo(text, literals[0]);
      known.texts.appendTo(text, this.deferred[i + 1] / count - 1);
      if (literals.length > 1) window.literals.appendTo(text, literals[literals.length - 1]);
      this.batch.add(2 * <usize>first, text.length - first);
    }
    this.batch.lookUp(this.names, text.data, true);
  }

  private indexNames(start: i32, end: i32): void {
    this.isFound.zeros(end - start);
    for (let i = 0; i < this.windows.length; i++) this.indexIn(this.windows[i], start, end);
    for (let id = start; id < end; id++) if (!this.isFound[id - start]) this.others.push(id);
  }

  private indexIn(known: WindowTexts, start: i32, end: i32): void {
    const names = this.names;
    const window = known.window;
    const batch = this.batch;
    const found = this.found;
    found.length = 0;
    for (let k = 0; k < window.templates.length; k++) {
      const template = window.templates[k];
      // The first four units rule out nearly all names.
      const first = template.literals[0];
      const length = window.literals.lengthOf(first);
      const mask = length < 4 ? ((<u64>1) << (16 * length)) - 1 : u64.MAX_VALUE;
      const head = load<u64>(window.literals.textOf(first));
      for (let id = start; id < end; id++) {
        const name = names.textOf(id);
        if ((load<u64>(name) ^ head) & mask) continue;
        const between = window.lengthIn(template, name, names.lengthOf(id));
        if (between < 0) continue;
        batch.add(window.textIn(template, name), between);
        found.push(id);
        found.push(k);
      }
    }
    if (found.length == 0) return;
    batch.lookUp(known.texts, 0, true);
    known.pad();
    for (let i = 0; i < found.length; i += 2) {
      known.ids[known.startOf(batch.ids[i >> 1]) + found[i + 1]] = found[i];
      this.isFound[found[i] - start] = 1;
    }
  }
}
