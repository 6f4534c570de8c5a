import { Packet } from '../../numeric/packet';
import { Records } from '../../numeric/records';
import { Ints } from '../../numeric/vector';

/** The kinds of site that templates fill. */
export enum Group {
  /** One word, as a dependent or as a head, on one side of the other. */
  Dependent,
  Head,
  Arc,
  /** Fills an arc's site once for each distinct value of field 0 between its ends. */
  Between,
  Sibling,
  Grandparent,
}

const GROUP_COUNT = 6;
/** An atom reads near the head (0), the dependent (1) or a third word (2). */
export const ROLE_COUNT = 3;
/** The low bits of a geometry are directions, and the rest is a distance. */
export const DIRECTION_BITS = 2;

/** One field of the word at `offset` from the one in `role`. */
@unmanaged
@final
class Atom {
  role: i32;
  offset: i32;
  field: i32;
}

/** The templates of a dependency model, numbered through all groups. */
export class ArcTemplates {
  readonly fieldCount: i32;
  /** For each template, the bits of a geometry that it uses. */
  readonly geometryMasks: Ints = new Ints();
  private readonly groupStarts: Ints = new Ints();
  private readonly atomStarts: Ints = new Ints();
  private readonly atoms: Records<Atom> = new Records<Atom>();

  /** Reads the count of fields; then for each group, a counted list of (whether it uses distance, counted atoms). */
  constructor(packet: Packet) {
    this.fieldCount = packet.int();
    this.groupStarts.push(0);
    this.atomStarts.push(0);
    for (let group = 0; group < GROUP_COUNT; group++) {
      for (let left = packet.int(); left > 0; left--) {
        this.geometryMasks.push(packet.int() != 0 ? -1 : (1 << DIRECTION_BITS) - 1);
        const words = 3 * packet.int();
        this.atoms.words.append(packet.take(words), words);
        this.atomStarts.push(this.atoms.length);
      }
      this.groupStarts.push(this.geometryMasks.length);
    }
  }

  get count(): i32 {
    return this.geometryMasks.length;
  }

  /** The first template of a group; the next group's is its end. */
  first(group: i32): i32 {
    return this.groupStarts[group];
  }

  size(group: i32): i32 {
    return this.groupStarts[group + 1] - this.groupStarts[group];
  }

  atomCount(template: i32): i32 {
    return this.atomStarts[template + 1] - this.atomStarts[template];
  }

  atom(template: i32, index: i32): Atom {
    return this.atoms[this.atomStarts[template] + index];
  }
}
