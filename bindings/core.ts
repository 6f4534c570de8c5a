import { compile } from '#wasm';
import { InputError, isUsers, LimitError, MaxMarginError, ModelError } from './errors';
import type { Calls } from './exports';
import { PacketWriter } from './packet';

interface Exports extends Calls {
  readonly memory: WebAssembly.Memory;
}

const megabytes = (bytes: number): string => `${Math.ceil(bytes / 2 ** 20).toLocaleString('en-US')} MB`;

const host = {
  now: (): number => performance.now(),
  malformed(offset: number): never {
    throw new ModelError(
      `the model file is damaged: its weights break the format at byte ${offset} of a section`,
    );
  },
  negativeValue(example: number, position: number, value: number): never {
    const reason = `the jensen-tsallis kernel needs values of 0 or more, not ${Number(value.toPrecision(6))}`;
    throw new InputError(reason, example < 0 ? { position } : { example, position });
  },
  outOfMemory(bytes: number, bytesInUse: number): never {
    throw new LimitError(
      `this job needs ${megabytes(bytes)} on top of ${megabytes(bytesInUse)}, and WebAssembly allows ` +
        '1,000 MB in a block and 3,000 MB in all; drop rare attributes with minCount, set pairs to seen, or use fewer labels, ' +
        'fewer features on edges and transitions, or smaller inputs',
    );
  },
};

/** Throws the error for a structure's call of `refuse` in assembly/host.ts. */
export type Refusal = (reason: number, example: number, figure: number) => void;

/** What a core was given, in order: packets, and calls with their arguments. */
export type Recording = (Uint8Array | readonly [name: string, ...values: unknown[]])[];

type AnyCalls = Record<string, (...values: unknown[]) => unknown>;

let compiled: WebAssembly.Module | undefined;

function instantiate(refuse: Refusal, search: (example: number, addsLoss: number) => unknown): Exports {
  compiled ??= compile();
  try {
    return new WebAssembly.Instance(compiled, { host: { ...host, refuse, search } })
      .exports as unknown as Exports;
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new LimitError(
      `the runtime has no room for another model in use; let go of some (${error.message})`,
    );
  }
}

/** One instance of the core, with its own memory, which the host's collector frees. */
export class Core {
  readonly packet = new PacketWriter();
  /** Set by the codec of a structure that can refuse. */
  onRefusal: Refusal | undefined;
  /** Answers `search` in assembly/host.ts. */
  onSearch: ((example: number, addsLoss: boolean) => number) | undefined;
  readonly #exports = instantiate(
    (...details) => this.onRefusal?.(...details),
    (example, addsLoss) => this.onSearch?.(example, addsLoss !== 0),
  );
  call: Calls = this.#exports;
  readonly #resultIndex = this.#exports.resultAddress() >>> 2;
  #words = new Int32Array(this.#exports.memory.buffer);
  #recording: Recording | undefined;

  /** A core in the state of the one that was recorded, which must have made no call back to the host. */
  static replay(recording: Recording): Core {
    const core = new Core();
    for (const step of recording) {
      if (ArrayBuffer.isView(step)) core.sendBytes(step);
      else (core.call as unknown as AnyCalls)[step[0]](...step.slice(1));
    }
    return core;
  }

  /** Records all that a new core is given, until the returned function is called. */
  record(): () => Recording {
    const recording: Recording = [];
    const recorded: AnyCalls = {};
    for (const [name, call] of Object.entries(this.#exports)) {
      recorded[name] = (...values): unknown => {
        recording.push([name, ...values]);
        return call(...values);
      };
    }
    this.call = recorded as unknown as Calls;
    this.#recording = recording;
    return () => {
      this.call = this.#exports;
      this.#recording = undefined;
      return recording;
    };
  }

  /** Hands the packet over, for the calls that follow to read. */
  send(): Calls {
    const { length } = this.packet;
    const start = this.#exports.openPacket(length) >>> 2;
    this.packet.drainInto(this.#memory(), start);
    this.#recording?.push(new Uint8Array(this.#words.buffer, 4 * start, 4 * length).slice());
    return this.call;
  }

  /** Sends a packet of these bytes alone, with one copy fewer than through `packet`. */
  sendBytes(bytes: Uint8Array): Calls {
    const start = this.#exports.openPacket(Math.ceil(bytes.length / 4)) >>> 0;
    new Uint8Array(this.#memory().buffer).set(bytes, start);
    this.#recording?.push(bytes);
    return this.call;
  }

  /** A copy of the last result. */
  bytes(): Uint8Array<ArrayBuffer> {
    const words = this.#memory();
    const start = words[this.#resultIndex] >>> 0;
    return new Uint8Array(words.buffer, start, words[this.#resultIndex + 1]).slice();
  }

  /** The last result in place: read it before the next call. */
  ints(): Int32Array {
    const words = this.#memory();
    const start = words[this.#resultIndex] >>> 2;
    return words.subarray(start, start + (words[this.#resultIndex + 1] >> 2));
  }

  floats(): Float32Array {
    return new Float32Array(this.bytes().buffer);
  }

  doubles(): Float64Array {
    return new Float64Array(this.bytes().buffer);
  }

  /** Growth empties the old view. */
  #memory(): Int32Array<ArrayBuffer> {
    if (this.#words.length === 0) this.#words = new Int32Array(this.#exports.memory.buffer);
    return this.#words;
  }
}

/** Turns a trap into a typed error; any other error passes unchanged. */
export function withoutTrap(error: unknown): unknown {
  if (!(error instanceof WebAssembly.RuntimeError) || isUsers(error)) return error;
  // The only `unreachable` in the core is the allocator's, for when the host refuses to grow the memory.
  if (/unreachable/i.test(error.message)) {
    return new LimitError(
      'the runtime ran out of memory; drop rare attributes with minCount, or use less data',
    );
  }
  return new MaxMarginError('internal', `a bug in maxmargin: ${error.message}`, { cause: error });
}
