import base64 from '../../build/core.wasm';

export function compile(): WebAssembly.Module {
  const text = atob(base64 as string);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new WebAssembly.Module(bytes);
}
