// Takes the place of embedded.ts in dist/, where size counts; tsup.config.ts supplies the text.

import content from '../../build/core.wasm?text';
import { fromText } from './byte-text';

export const compile = (): WebAssembly.Module => new WebAssembly.Module(fromText(content));
