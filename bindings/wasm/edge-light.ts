import compiled from '../../build/core.wasm?module';

export const compile = (): WebAssembly.Module => compiled;
