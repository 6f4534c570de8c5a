import base64 from '../build/predict.wasm';
import { BaseCore } from './base-core';
import { compileBase64 } from './wasm/base64';

let compiled: WebAssembly.Module | undefined;

/** One instance of the core that only predicts. */
export class PredictCore extends BaseCore {
  constructor() {
    compiled ??= compileBase64(base64 as string);
    super(compiled);
  }
}
