import { Doubles, Ints } from '../../numeric/vector';
import { Cky } from './cky';

/** What stands in for a derivation where there is none: the fewest items that cover the words, and of those the best. */
export class Cover {
  /** For the words from each position on: how many pieces they take, their score, and the first piece. */
  private readonly counts: Ints = new Ints();
  private readonly scores: Doubles = new Doubles();
  private readonly widths: Ints = new Ints();
  private readonly symbols: Ints = new Ints();

  constructor(private readonly cky: Cky) {}

  /**
   * After `Cky.run`, appends each piece as its width and derivation, or as 0 if it is a word that nothing covers.
   * Pieces have the symbols from `firstSymbol` on. Returns their score.
   */
  run(firstSymbol: i32, output: Ints): f64 {
    const cky = this.cky;
    const chart = cky.chart;
    const length = chart.length;
    this.counts.zeros(length + 1);
    this.scores.zeros(length + 1);
    this.widths.zeros(length);
    this.symbols.zeros(length);
    for (let start = length - 1; start >= 0; start--) {
      // A bare word counts double, so that any item over it is better.
      this.counts[start] = this.counts[start + 1] + 2;
      this.scores[start] = this.scores[start + 1];
      for (let width = 1; start + width <= length; width++) {
        const count = this.counts[start + width] + 1;
        for (
          let symbol = firstSymbol;
          count <= this.counts[start] && symbol < chart.rules.symbolCount;
          symbol++
        ) {
          const score = this.scores[start + width] + cky.best[chart.item(symbol, start, width)];
          if (!isFinite(score) || (count == this.counts[start] && score <= this.scores[start])) continue;
          this.counts[start] = count;
          this.scores[start] = score;
          this.widths[start] = width;
          this.symbols[start] = symbol;
        }
      }
    }
    for (let start = 0; start < length; start += max(1, this.widths[start])) {
      output.push(this.widths[start]);
      if (this.widths[start] > 0) cky.trace(this.symbols[start], start, this.widths[start], output);
    }
    return this.scores[0];
  }
}
