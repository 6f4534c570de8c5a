declare module '*.wasm' {
  /** How the file becomes a module depends on the runtime, so the build supplies this: see tsup.config.ts. */
  export default function compile(): WebAssembly.Module;
}
