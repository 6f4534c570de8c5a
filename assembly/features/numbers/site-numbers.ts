import { Doubles, Ints } from '../../numeric/vector';

/** The numbers of one site as the user gave them. They are f64, for f32 loses the spread of a timestamp. */
export class SiteNumbers {
  /** The dense vector, with NaN for a missing value. */
  readonly dense: Doubles = new Doubles();
  /** The named numbers. */
  readonly rows: Ints = new Ints();
  readonly values: Doubles = new Doubles();
}

/** Where a site's numbers go once they are read. */
export abstract class NumberSink {
  /** The site is the one last begun or reopened. */
  abstract take(site: i32, numbers: SiteNumbers): void;
}
