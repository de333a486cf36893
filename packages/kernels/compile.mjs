// Compiles the AssemblyScript kernels and inlines the bytes, so that they load without a file or a fetch.
import { writeFileSync } from "node:fs";
import asc from "assemblyscript/asc";

let bytes;
const { error, stderr } = await asc.main(
  "assembly/index.ts -O3 --enable simd --runtime stub --use abort= --noAssert --initialMemory 64 -o kernels.wasm".split(
    " ",
  ),
  { writeFile: (_name, contents) => (bytes = contents) },
);
if (error) throw new Error(stderr.toString());
writeFileSync("src/wasm.generated.ts", `export const base64: string = "${Buffer.from(bytes).toString("base64")}";\n`);
