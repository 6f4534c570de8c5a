import compile from '../build/predict.wasm';
import { BaseCore } from './base-core';

let compiled: WebAssembly.Module | undefined;

/** One instance of the core that only predicts. */
export class PredictCore extends BaseCore {
  constructor() {
    compiled ??= compile();
    super(compiled);
  }
}
