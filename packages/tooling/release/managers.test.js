// The root tarball under each package manager and runtime.
import { spawn } from "node:child_process";
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { cluster, redisServer } from "../../bullmq/test/cluster.js";
import { projectIn, run, runWith } from "../outside.js";
import { manifestOf, root } from "../workspaces.js";
import { deadEnd, expectToWork, TSC_FLAGS, withNpm } from "./user.js";

const folder = mkdtempSync(join(tmpdir(), "redeal-"));
afterAll(() => rmSync(folder, { recursive: true, force: true }));

const { version, devDependencies } = manifestOf(root);
const tarball = join(folder, `redeal-${version}.tgz`);
const NPM = "npm install --no-audit --no-fund --prefer-offline";
let variables;

beforeAll(async () => {
  const managers = join(folder, "managers");
  cpSync(new URL("managers", import.meta.url), managers, { recursive: true });
  const own = projectIn(folder, "own");
  writeFileSync(join(own, "package.json"), '{"name":"own","version":"1.0.0","exports":{"import":"./own.mjs"}}');
  writeFileSync(join(own, "own.mjs"), "export const total = (x) => x.reduce((a, b) => a + b);");
  const [registry] = await Promise.all([
    run(root, "npm", "config", "get", "registry"),
    run(root, "npm", "pack", "--pack-destination", folder),
    run(own, "npm", "pack", "--pack-destination", folder),
    run(managers, ...NPM.split(" ")),
  ]);
  variables = {
    PATH: join(managers, "node_modules/.bin") + delimiter + process.env.PATH,
    // Yarn alone does not read npm's settings.
    YARN_NPM_REGISTRY_SERVER: registry.trim(),
    YARN_ENABLE_TELEMETRY: "0",
    DENO_NO_UPDATE_CHECK: "1",
    DO_NOT_TRACK: "1",
    NO_COLOR: "1",
  };
});

/** A new project, and a function that runs a command in it. */
function start(name, more = {}) {
  const project = projectIn(folder, name);
  const sh = (line, ...words) => runWith({ ...variables, ...more }, project, ...line.split(" "), ...words);
  return { project, sh };
}

// Deno installs only from a registry, so npm unpacks the tarball for it.
test.each([
  { name: "npm", add: NPM, bin: "npx --no redeal", main: "node main.js" },
  { name: "pnpm", add: "pnpm add", bin: "pnpm exec redeal", main: "node main.js" },
  { name: "yarn", add: "yarn add", bin: "yarn redeal", main: "node main.js", linker: "node-modules" },
  {
    name: "yarn-pnp",
    add: `yarn add typescript@${devDependencies.typescript}`,
    bin: "yarn redeal",
    main: "yarn node main.js",
    tsc: "yarn tsc",
  },
  { name: "bun", add: "bun add", bin: "bun run --bun redeal", main: "bun main.ts" },
  { name: "deno", add: NPM, bin: "deno run -A npm:redeal", main: "deno run -A --check main.ts" },
])("$name gives the command, types, threads and plots", async ({ name, add, bin, main, linker, tsc }) => {
  const { project, sh } = start(name, linker && { YARN_NODE_LINKER: linker });
  await sh(add, `redeal@file:${tarball}`, `own@file:${join(folder, "own-1.0.0.tgz")}`);
  await expectToWork(project, {
    redeal: (...words) => sh(bin, ...words),
    compile: tsc ? () => sh(tsc, ...TSC_FLAGS) : withNpm(project).compile,
    main: () => sh(main),
  });
  expect(await sh(bin, ..."ci hours.csv --stat own#total --workers 2".split(" "))).toMatch(/1297/);
});

test("an older ioredis does not stop the install, and is named when a cluster is asked for", async () => {
  const { sh } = start("older");
  await sh(NPM, "ioredis@5", tarball);
  await expect(sh("npx --no redeal worker --redis", await deadEnd())).rejects.toThrow(
    /ioredis is version 5\.\S+, not 6/,
  );
});

test.skipIf(!redisServer)(
  "with the peers, a worker under Plug'n'Play serves a program that npm installed",
  async () => {
    const { redis } = await cluster();
    const peers = ["bullmq", "ioredis"].map(
      (name) => `${name}@${manifestOf(join(root, "node_modules", name)).version}`,
    );
    const [serving, asking] = [start("serving"), start("asking")];
    await Promise.all([serving.sh("yarn add", `redeal@file:${tarball}`, ...peers), asking.sh(NPM, tarball, ...peers)]);
    const options = { cwd: serving.project, env: { ...process.env, ...variables }, stdio: "ignore", detached: true };
    const worker = spawn("yarn", ["redeal", "worker", "--redis", redis, "--workers", "1"], options);
    onTestFinished(() => process.kill(-worker.pid));
    writeFileSync(join(asking.project, "x.csv"), "x\n3\n1\n4\n1\n5\n9\n2\n6\n");
    const job = "npx --no redeal ci x.csv --stat sd --seed 1";
    expect(await asking.sh(job, "--redis", redis)).toBe(await asking.sh(job));
  },
);
