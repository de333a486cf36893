// Compiles the AssemblyScript kernels and inlines the bytes, so that they load without a file or a fetch.
import { writeFileSync } from "node:fs";
import asc from "assemblyscript/asc";

// One character a byte compresses a fifth better than base 64, which hides repeats. This makes the commonest printable.
const SHIFT = 40;

async function compile(entry, flags, target) {
  let bytes;
  const { error, stderr } = await asc.main(
    `assembly/${entry}.ts --optimizeLevel 3 --shrinkLevel 1 --enable simd --runtime stub --use abort= --noAssert ${flags} -o kernels.wasm`.split(
      " ",
    ),
    { writeFile: (_name, contents) => (bytes = contents) },
  );
  if (error) throw new Error(stderr.toString());
  const text = Buffer.from(bytes.map((byte) => byte + SHIFT)).toString("latin1");
  writeFileSync(`src/${target}.generated.ts`, `export const binary = ${JSON.stringify({ text, shift: SHIFT })};\n`);
}

await compile("index", "--initialMemory 64", "wasm");
// Modules of their own, which a bundle that has no use for them leaves out.
await compile("ranks", "--initialMemory 96", "ranks");
await compile("linear", "--importMemory", "linear");
