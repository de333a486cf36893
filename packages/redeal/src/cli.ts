import { CommanderError } from "commander";
import { EXIT } from "./cli/exit.js";
import { run } from "./cli/program.js";

// A reader that has seen enough, such as `head`, is no failure: files are still written, and a verdict keeps its code.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code === "EPIPE") return;
  process.stderr.write(`redeal: The result could not be written (${error.code}).\n`);
  process.exit(EXIT.failed);
});
process.stderr.on("error", () => {});

async function main(): Promise<void> {
  try {
    await run();
  } catch (error) {
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : EXIT.usage;
    else process.exitCode = await (await import("./cli/failure.js")).reportFailure(error);
  }
  // A plugin may have left a timer or a socket open. The exit waits for what has been written, and for its errors.
  process.stdout.write("", () => process.stderr.write("", () => setImmediate(() => process.exit())));
}

void main();
