import { Doubles } from '../../numeric/vector';
import { addScaled, dot } from './dense';

/** A positive definite system, of which the caller fills the lower triangle, and its factor L L′. */
export class Cholesky {
  readonly matrix: Doubles = new Doubles();
  size: i32 = 0;
  private readonly lower: Doubles = new Doubles();

  clear(size: i32): void {
    this.size = size;
    this.matrix.zeros(size * size);
    this.lower.resize(size * size);
  }

  add(row: i32, column: i32, value: f64): void {
    this.matrix[row * this.size + column] += value;
  }

  /** Where rounding leaves a pivot at 0 or below, the diagonal is raised. Only NaN or overflow defeats that. */
  factor(): bool {
    for (let lift: f64 = 0; lift < 10; lift = max(1e-14, 100 * lift))
      if (this.tryFactor(1 + lift)) return true;
    return false;
  }

  /** Replaces `size` rows of `width` numbers by L⁻¹ times them. */
  divideRows(rows: usize, width: i32): void {
    const size = this.size;
    for (let i = 0; i < size; i++) {
      const row = rows + ((<usize>(i * width)) << 3);
      for (let j = 0; j < i; j++)
        addScaled(row, -this.lower[i * size + j], rows + ((<usize>(j * width)) << 3), width);
      const pivot = this.lower[i * size + i];
      for (let at = row; at < row + ((<usize>width) << 3); at += 8) store<f64>(at, load<f64>(at) / pivot);
    }
  }

  /** Replaces x by (L L′)⁻¹ x. */
  solve(x: Doubles): void {
    const size = this.size;
    const lower = this.lower;
    for (let i = 0; i < size; i++) x[i] = (x[i] - dot(lower.at(i * size), x.data, i)) / lower[i * size + i];
    for (let i = size - 1; i >= 0; i--) {
      x[i] /= lower[i * size + i];
      addScaled(x.data, -x[i], lower.at(i * size), i);
    }
  }

  private tryFactor(diagonalFactor: f64): bool {
    const size = this.size;
    const lower = this.lower;
    for (let i = 0; i < size; i++) {
      const row = lower.at(i * size);
      for (let j = 0; j < i; j++)
        lower[i * size + j] =
          (this.matrix[i * size + j] - dot(row, lower.at(j * size), j)) / lower[j * size + j];
      const pivot = diagonalFactor * this.matrix[i * size + i] - dot(row, row, i);
      if (!(pivot > 0)) return false;
      lower[i * size + i] = sqrt(pivot);
    }
    return true;
  }
}
