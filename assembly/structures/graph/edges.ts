import { SiteReader } from '../../features/site-reader';
import { Store } from '../../features/store/store';
import { StringTable } from '../../features/strings/strings';
import { refuse } from '../../host';
import { Packet } from '../../numeric/packet';
import { Ints } from '../../numeric/vector';
import { Refusal } from './refusal';

export const EDGE_TABLE = 1;

/**
 * The edges of every example in the store, without self-links. An example's sites are its nodes, and then one for
 * each distinct set of edge attributes: edges that are alike share their scores.
 */
export class Edges {
  /** Counts the examples ever read, so that what was worked out for one is not taken for that of a later one. */
  version: i32 = 0;
  /** Two nodes for each edge, and its site. */
  readonly ends: Ints = new Ints();
  readonly sites: Ints = new Ints();
  private readonly starts: Ints = new Ints();
  private readonly distinct: StringTable = new StringTable();

  constructor(
    private readonly store: Store,
    private readonly reader: SiteReader,
  ) {
    this.starts.push(0);
  }

  first(example: i32): i32 {
    return this.starts[example];
  }

  count(example: i32): i32 {
    return this.starts[example + 1] - this.starts[example];
  }

  /**
   * Follows the nodes of the example being added. Reads two ends for each edge; then the attributes of each or, if
   * `areAlike`, one set for all.
   */
  read(packet: Packet, edgeCount: i32, areAlike: bool, isAssociative: bool): void {
    const store = this.store;
    const example = store.exampleCount;
    const firstSite = store.siteCount;
    const ends = packet.take(2 * edgeCount);
    this.version++;
    this.starts.length = example + 1;
    this.sites.length = this.starts[example];
    this.ends.length = 2 * this.sites.length;
    this.distinct.clear();
    for (let edge = 0, site = -1, start: usize = 0; edge < edgeCount; edge++) {
      if (edge == 0 || !areAlike) {
        site = -1;
        start = packet.take(0);
        const least = Edges.scan(packet, store.table(EDGE_TABLE).denseWidth);
        if (isAssociative && least < 0) refuse(Refusal.NegativeFeature, edge, least);
      }
      const first = load<i32>(ends + 8 * edge);
      const second = load<i32>(ends + 8 * edge, 4);
      if (first == second) continue;
      if (site < 0) site = firstSite + this.distinct.idOf(start, <i32>(packet.take(0) - start) >> 1, true);
      if (site == store.siteCount) {
        Edges.moveTo(packet, start);
        store.beginSite(EDGE_TABLE);
        this.reader.read(packet);
        if (site > firstSite) store.shareRows(site, site - 1);
      }
      this.ends.push(first);
      this.ends.push(second);
      this.sites.push(site);
    }
    this.starts.push(this.sites.length);
  }

  @inline
  private static moveTo(packet: Packet, address: usize): void {
    packet.take(<i32>(address - packet.take(0)) >> 2);
  }

  /** Steps over a site's attributes, clearing the padding of names so that equal ones compare equal. Returns the least value. */
  private static scan(packet: Packet, denseWidth: i32): f64 {
    let least: f64 = 0;
    packet.int();
    for (let left = packet.int(); left > 0; left--) {
      least = min(least, SiteReader.value(packet));
      const length = packet.int();
      const name = packet.text(length);
      if (length & 1) store<u16>(name + 2 * length, 0);
    }
    for (let i = 0; i < denseWidth; i++) {
      const value = packet.double();
      if (value < least) least = value;
    }
    return least;
  }
}
