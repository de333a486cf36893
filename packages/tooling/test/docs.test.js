import { execFile } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { promisify } from "node:util";
import { transformSync } from "esbuild";
import { afterAll, expect, test } from "vitest";
import { filesIn, published, root } from "../workspaces.js";

const scratch = join(root, "packages/tooling/.scratch");
mkdirSync(scratch, { recursive: true });
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

const readmes = [root, ...published.map(({ folder }) => folder)].map((folder) => join(folder, "README.md"));
const pages = [
  ...readmes.map((path) => ({ path, text: readFileSync(path, "utf8") })),
  ...filesIn(join(root, "docs"), ".md").filter(({ path }) => !/docs.(api|\.vitepress)/.test(path)),
];

/** A block is checked against the "text output" block that comes next, if there is one. */
const blocks = pages.flatMap(({ path, text }) =>
  [...text.matchAll(/^```(.*)\n([\s\S]*?)^```$/gm)].map((match, i, all) => ({
    place: `${relative(root, path)}:${text.slice(0, match.index).split("\n").length}`,
    kind: match[1].trim(),
    code: match[2],
    output: all[i + 1]?.[1].trim() === "text output" ? all[i + 1][2] : undefined,
  })),
);

const env = { ...process.env, NO_COLOR: "1", FORCE_COLOR: undefined, COLUMNS: "100" };

const programs = blocks.filter(({ kind }) => kind === "ts" || kind === "js");
test.each(programs)("the program at $place runs, and prints what the page says", async ({ place, code, output }) => {
  const file = join(scratch, `${place.replace(/\W/g, "-")}.mjs`);
  writeFileSync(file, transformSync(code, { loader: "ts", format: "esm", target: "node20" }).code);
  const { stdout } = await promisify(execFile)(process.execPath, [file], { cwd: root, env });
  if (output !== undefined) expect(stdout.trimEnd()).toBe(output.trimEnd());
});

const commands = blocks.filter(({ kind, code, output }) => kind === "sh" && /^(npx )?redeal /.test(code) && output);
test.each(commands)("the command at $place prints what the page says", async ({ code, output }) => {
  const bin = JSON.stringify(join(root, "packages/redeal/bin/redeal.js"));
  const command = code.replace(/^(npx )?redeal/, () => `${JSON.stringify(process.execPath)} ${bin}`);
  // A command that starts with npx is run from the checkout. A gate's verdict is an exit code, not a failure.
  const cwd = code.startsWith("npx") ? root : join(root, "docs/public/data");
  const { stdout } = await promisify(execFile)(command, { cwd, env, shell: true }).catch((finished) => finished);
  expect(stdout.trimEnd()).toBe(output.trimEnd());
});
