/** Compiles a module from its bytes as text, each moved up by `shift`. */
export const moduleOf = ({ text, shift }: { text: string; shift: number }): WebAssembly.Module =>
  new WebAssembly.Module(Uint8Array.from(text, (character) => character.charCodeAt(0) - shift));

/** An instance of a module that has its own memory. */
export function instanceOf(module: WebAssembly.Module): {
  exports: object;
  buffer: ArrayBuffer;
  constant(name: string): number;
} {
  const { exports } = new WebAssembly.Instance(module, { host: { log: Math.log, log1p: Math.log1p } });
  const { buffer } = exports.memory as WebAssembly.Memory;
  return { exports, buffer, constant: (name) => (exports[name] as WebAssembly.Global).value };
}
