import { Packet } from '../../numeric/packet';
import { SiteReader } from '../site-reader';
import { StringTable } from '../strings/strings';
import { Window } from '../windows';
import { Tokens } from './tokens';

/** The windows that fill one kind of site. They are those of its table from number `first` on. */
export class Group {
  readonly windows: Window[] = [];

  constructor(
    readonly table: i32,
    readonly first: i32,
  ) {}
}

/** A model's templates, and the tokens that they are to read. */
export class Templates {
  readonly tokens: Tokens;
  readonly groups: Group[] = [];

  /** Reads what `Tokens` does, then a counted list of groups, each its table and a counted list of windows. */
  constructor(packet: Packet) {
    this.tokens = new Tokens(packet);
    const literals = new StringTable();
    for (let groups = packet.int(); groups > 0; groups--) {
      const table = packet.int();
      const group = new Group(table, this.windowsOf(table).length);
      for (let windows = packet.int(); windows > 0; windows--)
        group.windows.push(new Window(packet, this.tokens.fieldCount, literals));
      this.groups.push(group);
    }
  }

  /** In the order of their maps in a model file. */
  windowsOf(table: i32): Window[] {
    const windows: Window[] = [];
    for (let i = 0; i < this.groups.length; i++) {
      const group = this.groups[i];
      for (let k = 0; group.table == table && k < group.windows.length; k++) windows.push(group.windows[k]);
    }
    return windows;
  }
}

/** Turns templates into sites whose rows are the attributes that they give. */
export abstract class Expansion {
  /** Adds a site for each position in a range. Any `reader` then adds the site's features. */
  abstract addSites(templates: Templates, group: i32, start: i32, end: i32, reader: SiteReader | null): void;
}
