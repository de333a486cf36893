import ts from "typescript";
import { root } from "./workspaces.js";

/** The line and text of each fault that the compiler finds in one file, under the project's settings. */
export function typeFaults(path) {
  const { config } = ts.readConfigFile(`${root}tsconfig.json`, ts.sys.readFile);
  const { options } = ts.parseJsonConfigFileContent(config, ts.sys, root, undefined, `${root}tsconfig.json`);
  const program = ts.createProgram([path], options);
  return program
    .getSemanticDiagnostics(program.getSourceFile(path))
    .map(
      ({ file, start, messageText }) =>
        `${file.getLineAndCharacterOfPosition(start).line + 1}: ${ts.flattenDiagnosticMessageText(messageText, "\n")}`,
    );
}
