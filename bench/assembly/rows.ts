// Sums and updates of rows of weights, in the shape of a CoNLL-2000 chunker, and plain reads of the same memory.

import { Accumulator } from '../../assembly/features/weights/accumulate';
import { Table } from '../../assembly/features/weights/table';
import { Weights } from '../../assembly/features/weights/weights';
import { Quad, Row } from '../../assembly/numeric/simd';
import { Floats, Ints } from '../../assembly/numeric/vector';
import { answer, draw, fill, uniform } from './draws';
import { Scalar } from './scalar';

const WIDTH = 24;
const ATTRIBUTES = 19;
const TOKENS = 256;
const ROWS_PER_CALL = TOKENS * ATTRIBUTES;
/** So many calls go by before the same rows are drawn again, by when no cache holds them. */
const CALLS = 1024;

const accumulator = new Accumulator();
const values = draw(ATTRIBUTES, 0, 1);
const step = draw(WIDTH, -1, 1);
const drawn = new Ints();
/** A second vector over the table's slots, which updates go to. */
const updated = new Floats();
let table = new Table(new Weights());
let call = 0;

/** Makes a table, and draws its rows evenly or, as words come, with a chance of about 1 / rank. */
export function useTable(rowCount: i32, isZipf: bool): void {
  table.free();
  table = new Table(new Weights());
  table.denseWidth = rowCount - 1;
  table.setShape(1, WIDTH);
  table.weights.expect(rowCount * WIDTH);
  for (let row = 0; row < rowCount; row++) {
    const handle = table.resizeRow(row, WIDTH);
    fill(table.weights.values.at(handle), WIDTH, -1, 1);
  }
  drawn.resize(CALLS * ROWS_PER_CALL);
  for (let i = 0; i < drawn.length; i++)
    drawn[i] = <i32>(isZipf ? Math.exp(uniform() * Math.log(rowCount)) : uniform() * rowCount);
  rewind();
}

/** Makes the next call repeat the first. */
export function rewind(): void {
  call = 0;
  updated.zeros(table.weights.size);
}

function nextRows(): usize {
  return drawn.at((call++ % CALLS) * ROWS_PER_CALL);
}

/** Every value is 1, as in text. */
export function accumulate(isSimd: bool): i32 {
  const weights = table.weights.values.data;
  let scores = answer.resize(TOKENS * WIDTH);
  for (let token = 0, rows = nextRows(); token < TOKENS; token++, rows += Row.bytes(ATTRIBUTES)) {
    if (isSimd) Accumulator.sumOnes(table, weights, rows, ATTRIBUTES, scores);
    else Scalar.sumOnes(table.handles, weights, WIDTH, rows, ATTRIBUTES, scores);
    scores += Row.bytes(WIDTH);
  }
  return TOKENS;
}

export function accumulateValues(isSimd: bool): i32 {
  const weights = table.weights.values.data;
  let scores = answer.resize(TOKENS * WIDTH);
  for (let token = 0, rows = nextRows(); token < TOKENS; token++, rows += Row.bytes(ATTRIBUTES)) {
    if (isSimd) accumulator.run(table, weights, rows, values, ATTRIBUTES, scores);
    else Scalar.accumulate(table.handles, weights, WIDTH, rows, values, ATTRIBUTES, scores);
    scores += Row.bytes(WIDTH);
  }
  return TOKENS;
}

/** The inner loop of `scatter`. The answer is the first rows of the table. */
export function update(isSimd: bool): i32 {
  const handles = table.handles;
  const vector = updated.data;
  for (let token = 0, rows = nextRows(); token < TOKENS; token++) {
    for (let i = 0; i < ATTRIBUTES; i++, rows += 4) {
      const row = vector + Row.bytes(handles[load<i32>(rows)]);
      if (isSimd) Row.addScaled(row, step, Row.get(values, i), WIDTH);
      else Scalar.addScaled(row, step, Row.get(values, i), WIDTH);
    }
  }
  answer.copyOf(vector, 16 * WIDTH);
  return TOKENS;
}

function touch(row: usize): v128 {
  const first = v128.xor(v128.xor(v128.load(row), v128.load(row, 16)), v128.load(row, 32));
  return v128.xor(first, v128.xor(v128.xor(v128.load(row, 48), v128.load(row, 64)), v128.load(row, 80)));
}

/** Reads the rows that `accumulate` would, with no look-up of handles and no arithmetic. Returns their bytes. */
export function readDrawnRows(): i32 {
  const first = table.weights.values.at(table.handles[0]);
  let sum = i32x4.splat(0);
  for (let at = nextRows(), end = at + Row.bytes(ROWS_PER_CALL); at < end; at += 4)
    sum = v128.xor(sum, inline.always(touch(first + Row.bytes(WIDTH * load<i32>(at)))));
  Row.set(answer.resize(1), 0, Quad.sum(sum));
  return <i32>Row.bytes(ROWS_PER_CALL * WIDTH);
}

/** Reads the whole table in order, and returns its bytes. */
export function readInOrder(): i32 {
  const first = table.weights.values.at(table.handles[0]);
  const bytes = Row.bytes(table.rowCount * WIDTH);
  let sum = i32x4.splat(0);
  for (let row = first; row < first + bytes; row += Row.bytes(WIDTH))
    sum = v128.xor(sum, inline.always(touch(row)));
  Row.set(answer.resize(1), 0, Quad.sum(sum));
  return <i32>bytes;
}

export function bytesPerToken(): i32 {
  return <i32>Row.bytes(ATTRIBUTES * WIDTH);
}
