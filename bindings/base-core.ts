import type { Calls as PredictCalls } from '../build/predict-exports';
import { InputError, LimitError, ModelError } from './errors';
import { PacketWriter } from './packet';

type Exports<Calls> = Calls & { readonly memory: WebAssembly.Memory };

const megabytes = (bytes: number): string => `${Math.ceil(bytes / 2 ** 20).toLocaleString('en-US')} MB`;

const host = {
  now: (): number => performance.now(),
  malformed(): never {
    throw new ModelError('the model file is damaged: its weights break the format');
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

/** Where a section of a model file lies in a core. */
export type Place = readonly [start: number, byteCount: number];

function instantiate(
  compiled: WebAssembly.Module,
  refuse: Refusal,
  search: (example: number, addsLoss: number) => unknown,
): unknown {
  try {
    return new WebAssembly.Instance(compiled, { host: { ...host, refuse, search } }).exports;
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new LimitError(
      `the runtime has no room for another model in use; let go of some (${error.message})`,
    );
  }
}

/**
 * One instance of build/predict.wasm or of the full core, with its own memory, which the host's collector frees. Code that
 * only predicts takes this type and imports neither module.
 */
export class BaseCore<Calls extends PredictCalls = PredictCalls> {
  readonly packet = new PacketWriter();
  /** Set by the codec of a structure that can refuse. */
  onRefusal: Refusal | undefined;
  /** Answers `search` in assembly/host.ts. */
  onSearch: ((example: number, addsLoss: boolean) => number) | undefined;
  call: Calls;
  /** The sections of a model file that it holds, by their names. */
  readonly sections = new Map<string, Place>();
  /** Gets the bytes of each packet, to keep. */
  protected onSend: ((bytes: Uint8Array) => void) | undefined;
  readonly #exports: Exports<Calls>;
  readonly #resultIndex: number;
  #words = new Int32Array(0);

  constructor(compiled: WebAssembly.Module) {
    this.call = this.#exports = instantiate(
      compiled,
      (...details) => this.onRefusal?.(...details),
      (example, addsLoss) => this.onSearch?.(example, addsLoss !== 0),
    ) as Exports<Calls>;
    this.#resultIndex = this.call.resultAddress() >>> 2;
  }

  /** Hands the packet over, for the calls that follow to read. */
  send(): Calls {
    const { length } = this.packet;
    const start = this.#exports.openPacket(length) >>> 2;
    this.packet.drainInto(this.#memory(), start);
    this.onSend?.(new Uint8Array(this.#words.buffer, 4 * start, 4 * length).slice());
    return this.call;
  }

  /** Sends a packet of these bytes alone, with one copy fewer than through `packet`. */
  sendBytes(bytes: Uint8Array): Calls {
    const start = this.#exports.openPacket(Math.ceil(bytes.length / 4)) >>> 0;
    new Uint8Array(this.#memory().buffer).set(bytes, start);
    this.onSend?.(bytes);
    return this.call;
  }

  /** Where a section lies. Any `bytes` are first copied in, for good. */
  place(name: string, bytes?: Uint8Array): Place {
    if (bytes) this.sections.set(name, [this.sendBytes(bytes).keepPacket() >>> 0, bytes.length]);
    return this.sections.get(name) as Place;
  }

  copySection(name: string): Uint8Array {
    return new Uint8Array(this.#memory().buffer, ...this.place(name)).slice();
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
