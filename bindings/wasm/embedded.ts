import base64 from '../../build/core.wasm';
import { compileBase64 } from './base64';

export const compile = (): WebAssembly.Module => compileBase64(base64 as string);
