import compile from '../build/core.wasm';
import { BaseCore } from './base-core';
import type { Calls } from './exports';

/** What a core was given, in order: packets, and calls with their arguments. */
export type Recording = (Uint8Array | readonly [name: string, ...values: unknown[]])[];

type AnyCalls = Record<string, (...values: unknown[]) => unknown>;

let compiled: WebAssembly.Module | undefined;

/** One instance of the full core. */
export class Core extends BaseCore<Calls> {
  constructor() {
    compiled ??= compile();
    super(compiled);
  }

  /** A core in the state of the one that was recorded, which must have made no call back to the host. */
  static replay(recording: Recording): Core {
    const core = new Core();
    for (const step of recording) {
      if (ArrayBuffer.isView(step)) core.sendBytes(step);
      else (core.call as unknown as AnyCalls)[step[0]](...step.slice(1));
    }
    return core;
  }

  /** The last result in place, as `ints` is. A copy of a short one costs more than the call. */
  doublesInPlace(): Float64Array {
    const { buffer, byteOffset, length } = this.ints();
    return new Float64Array(buffer, byteOffset, length / 2);
  }

  /** Records all that a new core is given, until the returned function is called. */
  record(): () => Recording {
    const { call: calls } = this;
    const recording: Recording = [];
    const recorded: AnyCalls = {};
    for (const [name, call] of Object.entries(calls)) {
      recorded[name] = (...values): unknown => {
        recording.push([name, ...values]);
        return call(...values);
      };
    }
    this.call = recorded as unknown as Calls;
    this.onSend = (bytes): number => recording.push(bytes);
    return () => {
      this.call = calls;
      this.onSend = undefined;
      return recording;
    };
  }
}
