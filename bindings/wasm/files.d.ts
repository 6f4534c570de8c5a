declare module '*.wasm' {
  /** Base64 text when the source is run, a compiled module in the workerd build. */
  const content: string | WebAssembly.Module;
  export default content;
}

declare module '*.wasm?module' {
  const compiled: WebAssembly.Module;
  export default compiled;
}

declare module '*.wasm?text' {
  const content: import('./byte-text').ByteText;
  export default content;
}
