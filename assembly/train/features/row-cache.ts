import { Kernel } from '../../features/kernel/kernels';
import { Point } from '../../features/kernel/points';
import { Floats, Ints } from '../../numeric/vector';

const CACHE_FLOATS = 100 << 20;

/** Kernel rows of the training nodes, within 400 MB. */
export class RowCache {
  /** A kernel value was too large for f32. */
  hasOverflowed: bool = false;
  private readonly rows: Floats = new Floats();
  /** For each node, 1 + the line that holds its row, or 0; and for each line in use, its node. */
  private readonly lines: Ints = new Ints();
  private readonly owners: Ints = new Ints();
  private readonly lineCount: i32;
  private evictions: u32 = 0;

  constructor(
    private readonly kernel: Kernel,
    private readonly point: Point,
    private readonly sites: Ints,
    private readonly width: i32,
  ) {
    this.lineCount = max(1, min(sites.length, CACHE_FLOATS / width));
    this.rows.resize(this.lineCount * width);
    this.lines.zeros(sites.length);
  }

  /** Valid until the next call. */
  row(node: i32): usize {
    if (this.lines[node] == 0) {
      const line = this.freeLine();
      this.owners[line] = node;
      this.lines[node] = line + 1;
      this.point.read(this.sites[node]);
      this.kernel.row(this.point, this.rows.at(line * this.width));
      // No value exceeds both points' values against themselves.
      if (!isFinite(this.rows[line * this.width + node])) this.hasOverflowed = true;
    }
    return this.rows.at((this.lines[node] - 1) * this.width);
  }

  /** Solvers sweep in random order, so no line is likelier than another to be wanted: they go in turn. */
  private freeLine(): i32 {
    if (this.owners.length < this.lineCount) {
      this.owners.push(0);
      return this.owners.length - 1;
    }
    const line = <i32>(this.evictions++ % <u32>this.lineCount);
    this.lines[this.owners[line]] = 0;
    return line;
  }
}
