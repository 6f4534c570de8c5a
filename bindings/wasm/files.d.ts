declare module '*.wasm' {
  /** Base64 text in the default build, a compiled module in the workerd build. */
  const content: string | WebAssembly.Module;
  export default content;
}

declare module '*.wasm?module' {
  const compiled: WebAssembly.Module;
  export default compiled;
}
