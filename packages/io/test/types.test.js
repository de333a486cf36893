import { fileURLToPath } from "node:url";
import ts from "typescript";
import { expect, test } from "vitest";
import { fixture } from "./helpers.js";

test("each column has its own type, and a mistyped key does not compile", { timeout: 120_000 }, () => {
  const root = fileURLToPath(new URL("../../..", import.meta.url));
  const { config } = ts.readConfigFile(`${root}tsconfig.json`, ts.sys.readFile);
  const { options } = ts.parseJsonConfigFileContent(config, ts.sys, root, undefined, `${root}tsconfig.json`);
  const program = ts.createProgram([fixture("types.ts")], options);
  const faults = program.getSemanticDiagnostics(program.getSourceFile(fixture("types.ts")));
  const described = faults.map(({ file, start, messageText }) => [
    file.getLineAndCharacterOfPosition(start).line + 1,
    ts.flattenDiagnosticMessageText(messageText, "\n"),
  ]);
  expect(described).toEqual([]);
});
