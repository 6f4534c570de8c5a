// Puts a module's functions in the order in which they gzip best, which changes nothing that they do. Gzip finds a
// repeat only in the last 32 KB, so the next function is always the one that has most in common with those just before.
import binaryen from 'assemblyscript/binaryen';

const { BulkMemory, BulkMemoryOpt, NontrappingFPToInt, SignExt, SIMD128 } = binaryen.Features;
const FEATURES = BulkMemory | BulkMemoryOpt | NontrappingFPToInt | SignExt | SIMD128;
const CUSTOM_SECTION = 0;
const CODE_SECTION = 10;
/** A part of the custom section `name`. */
const FUNCTION_NAMES = 1;
const HEADER_BYTES = 8;
/** Functions are compared by their runs of so many bytes. */
const RUN_BYTES = 6;
const WINDOW_BYTES = 24_000;

/**
 * @param {Buffer} wasm
 * @returns {Buffer[]}
 */
function bodiesOf(wasm) {
  let at = HEADER_BYTES;
  /** @type {() => number} */
  const readNumber = () => (wasm[at] < 128 ? wasm[at++] : wasm[at++] - 128 + 128 * readNumber());
  /** @type {() => Buffer} */
  const readSized = () => {
    const size = readNumber();
    at += size;
    return wasm.subarray(at - size, at);
  };
  while (wasm[at++] !== CODE_SECTION) readSized();
  readNumber();
  return Array.from({ length: readNumber() }, readSized);
}

/**
 * @param {Buffer[]} bodies
 * @returns {number[]} The place of each.
 */
function placesOf(bodies) {
  /** @type {Map<number, { holders: number[], inWindow: number }>} */
  const runs = new Map();
  const runsOf = bodies.map((body, index) => {
    const keys = Array.from({ length: body.length - RUN_BYTES + 1 }, (_, at) =>
      body.readUIntLE(at, RUN_BYTES),
    );
    return [...new Set(keys)].map((key) => {
      const run = runs.get(key) ?? { holders: [], inWindow: 0 };
      runs.set(key, run);
      run.holders.push(index);
      return run;
    });
  });
  const likeness = new Float64Array(bodies.length);
  let windowBytes = 0;
  /** @type {(index: number, sign: number) => void} */
  const moveWindow = (index, sign) => {
    windowBytes += sign * bodies[index].length;
    for (const run of runsOf[index]) {
      const change = Math.sign(run.inWindow + sign) - Math.sign(run.inWindow);
      run.inWindow += sign;
      if (change === 0) continue;
      // A rare run counts for more, since a common one is in any window.
      const worth = change / Math.sqrt(run.holders.length);
      for (const holder of run.holders) likeness[holder] += worth / (runsOf[holder].length + 10);
    }
  };
  /** @type {number[]} */
  const order = [];
  for (let oldest = 0; order.length < bodies.length; ) {
    const next = likeness.indexOf(Math.max(...likeness));
    likeness[next] = Number.NEGATIVE_INFINITY;
    order.push(next);
    moveWindow(next, 1);
    while (windowBytes > WINDOW_BYTES) moveWindow(order[oldest++], -1);
  }
  return bodies.map((_, index) => order.indexOf(index));
}

/** @type {(value: number) => number[]} */
const numberBytes = (value) => (value < 128 ? [value] : [128 | (value & 127), ...numberBytes(value >> 7)]);

/** @type {(bytes: Iterable<number> & { length: number }) => number[]} */
const sized = (bytes) => [...numberBytes(bytes.length), ...bytes];

/**
 * Binaryen can sort functions only by name, so each is given its place as a name.
 * @param {Buffer} wasm
 * @returns {Uint8Array} The same bytes if the functions have names already, as they do for a profiler.
 */
export function orderFunctions(wasm) {
  const compiled = new WebAssembly.Module(new Uint8Array(wasm));
  if (WebAssembly.Module.customSections(compiled, 'name').length > 0) return wasm;
  const imported = WebAssembly.Module.imports(compiled).filter(({ kind }) => kind === 'function').length;
  const names = placesOf(bodiesOf(wasm)).map((place, index) => [
    ...numberBytes(imported + index),
    ...sized(Buffer.from(String(place).padStart(6, '0'))),
  ]);
  const functionNames = [FUNCTION_NAMES, ...sized([...numberBytes(names.length), ...names.flat()])];
  const section = [CUSTOM_SECTION, ...sized([...sized(Buffer.from('name')), ...functionNames])];
  const module = binaryen.readBinary(Buffer.concat([wasm, Buffer.from(section)]));
  module.setFeatures(FEATURES);
  module.runPasses(['reorder-functions-by-name']);
  return module.emitBinary();
}
