/** Compiles a module from its bytes in base 64. */
export const moduleOf = (base64: string): WebAssembly.Module =>
  new WebAssembly.Module(Uint8Array.from(atob(base64), (character) => character.charCodeAt(0)));

/** An instance of a module that has its own memory. */
export function instanceOf(base64: string): { exports: object; buffer: ArrayBuffer; constant(name: string): number } {
  const { exports } = new WebAssembly.Instance(moduleOf(base64));
  const { buffer } = exports.memory as WebAssembly.Memory;
  return { exports, buffer, constant: (name) => (exports[name] as WebAssembly.Global).value };
}
