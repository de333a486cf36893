// Packs the workspaces and installs them in empty folders outside the checkout, as a user would.
import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { published, root } from "./workspaces.js";

// What npm sets for its scripts would point an inner npm back at the checkout.
const inherited = Object.entries(process.env).filter(([name]) => !/^(npm_|INIT_CWD$|NODE_ENV$)/.test(name));

/** Runs a program and gives its standard output. */
export const run = (cwd, program, ...args) => runWith({}, cwd, program, ...args);

/** The same, with more environment variables. */
export async function runWith(variables, cwd, program, ...args) {
  const options = { cwd, env: { ...Object.fromEntries(inherited), ...variables }, maxBuffer: 2 ** 26 };
  const finished = await promisify(execFile)(program, args, options).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
  return finished.stdout;
}

/** A program that the checkout has installed. */
export const tool = (name) => join(root, "node_modules/.bin", name);

/** A new, empty project in `folder`. */
export function projectIn(folder, name) {
  const project = join(folder, name);
  mkdirSync(project);
  writeFileSync(join(project, "package.json"), JSON.stringify({ name, private: true, type: "module" }));
  return project;
}

/** A temporary folder with a tarball of each built package. */
export async function packed() {
  const folder = mkdtempSync(join(tmpdir(), "redeal-"));
  await run(root, "npm", "pack", "--pack-destination", folder, ...published.flatMap(({ folder }) => ["-w", folder]));
  const files = readdirSync(folder);
  const tarball = (id) =>
    join(
      folder,
      files.find((file) => new RegExp(`^redeal${id === "redeal" ? "" : `-${id}`}-\\d`).test(file)),
    );
  return {
    folder,
    tarball,
    all: published.map(({ id }) => tarball(id)),
    /** A new project with `specs` installed. */
    async project(name, ...specs) {
      const project = projectIn(folder, name);
      await run(project, "npm", "install", "--no-audit", "--no-fund", "--prefer-offline", "--allow-git=root", ...specs);
      return project;
    },
    remove: () => rmSync(folder, { recursive: true, force: true }),
  };
}
