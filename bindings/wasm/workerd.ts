import compiled from '../../build/core.wasm';

/** Edge runtimes refuse to compile bytes, and hand over a module instead. */
export const compile = (): WebAssembly.Module => compiled as WebAssembly.Module;
