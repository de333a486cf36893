// A third party's view: the example plugin and the guide's own files, outside the checkout, on the packed tarballs.
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { packed, run } from "../outside.js";
import { root } from "../workspaces.js";

const packs = await packed();
afterAll(packs.remove);

const source = join(packs.folder, "my-plugin");
const guide = readFileSync(join(root, "docs/plugins/writing-plugins.md"), "utf8");
const blocks = [...guide.matchAll(/^```(.*)\n([\s\S]*?)^```$/gm)].map(([, kind, code]) => ({ kind, code }));

const HOURS = [3, 5, 7, 18, 43, 85, 91, 98, 100, 130, 230, 487];
const LINE = Array.from({ length: 20 }, (_, x) => ({ x, y: x === 17 ? 0 : 2 * x + ((x * x) % 7) / 7 }));

let tarball;
let project;

beforeAll(async () => {
  cpSync(join(root, "docs/plugins/example"), source, { recursive: true });
  await run(source, "npm", "install", "--save-dev", "--no-audit", "--no-fund", "--prefer-offline", ...packs.all);
  await run(source, "npm", "pack");
  tarball = join(source, "redeal-plugin-example-1.0.0.tgz");
  project = await packs.project("user", ...packs.all, tarball);
  writeFileSync(join(project, "hours.csv"), `hours\n${HOURS.join("\n")}\n`);
  writeFileSync(join(project, "line.json"), JSON.stringify(LINE));
  for (const { code } of blocks) {
    const name = /^\/\/ (\S+\.mjs)\n/.exec(code)?.[1];
    if (name) writeFileSync(join(project, name), code);
  }
});

/** The value of an expression in a program that has imported the plugins as `own`, and `library` as `r`. */
async function evaluate(expression, folder = project, library = "redeal") {
  const program = `
    import * as r from "${library}";
    import * as own from "redeal-plugin-example";
    const [hours, line] = ${JSON.stringify([HOURS, LINE])};
    console.log(JSON.stringify(${expression}));`;
  writeFileSync(join(folder, "main.js"), program);
  return JSON.parse(await run(folder, process.execPath, "main.js"));
}

async function command(words) {
  const bin = join(project, "node_modules/.bin/redeal");
  return JSON.parse(await run(project, bin, ...`${words} --seed 1 --resamples 999 --format json`.split(" ")));
}

const OWN = "redeal-plugin-example";
const OPTIONS = "interval: own.symmetric(), scheme: own.batches(2), resamples: 999, seed: 1";

test("the example compiles strictly, and passes the conformance kit", async () => {
  expect(await run(source, "npm", "test")).toMatch(/pass 6\n/);
});

// The estimates are NumPy's and SciPy's.
test.each([
  ["meanDeviation", 87.125],
  ["giniDifference", 122.097],
  ["harmonicMean", 14.777],
])("%s gives the same result in the library, on workers and from the CLI", async (name, estimate) => {
  const [here, there] = await evaluate(`[
    r.bootstrap(hours, own.${name}(), { ${OPTIONS} }),
    await r.bootstrapAsync(hours, own.${name}(), { ${OPTIONS}, executor: r.workers({ threads: 2 }) }),
  ]`);
  expect(here.terms).toMatchObject([{ method: "symmetric", estimate: expect.closeTo(estimate, 2) }]);
  expect(here.upper - here.estimate).toBeCloseTo(here.estimate - here.lower, 10);
  expect(here.scheme).toEqual({ name: "batches", units: 6 });
  expect(there).toEqual(here);
  const flags = `--stat ${OWN}#${name} --interval ${OWN}#symmetric --scheme ${OWN}#batches:2 --workers 2`;
  expect(await command(`ci hours.csv ${flags}`)).toMatchObject({ terms: here.terms });
});

test("the regressor does too", async () => {
  const options = 'target: "y", model: own.theilSen(), resamples: 999, seed: 1';
  const [here, there] = await evaluate(`[
    r.regress(line, { ${options} }),
    await r.regressAsync(line, { ${options}, executor: r.workers({ threads: 2 }) }),
  ]`);
  expect(here.terms[1].estimate).toBeCloseTo(2, 1);
  expect(there).toEqual(here);
  const printed = await command(`regress line.json --target y --model ${OWN}#theilSen --workers 2`);
  expect(printed).toMatchObject({ terms: here.terms, oob: here.oob });
});

test("the example needs only core", async () => {
  const bare = await packs.project("bare", ...["kernels", "core"].map(packs.tarball), tarball);
  const call = `r.bootstrap(hours, own.harmonicMean(), { ${OPTIONS} })`;
  expect(await evaluate(call, bare, "@redeal/core")).toEqual(await evaluate(call));
});

test("the guide's interval is under 30 lines, conforms, and runs on workers and from the CLI", async () => {
  expect(readFileSync(join(project, "symmetric.mjs"), "utf8").split("\n").length).toBeLessThan(30);
  // It acts as a z interval with divisor n, so P(|t₃₉| < 1.96 √(39/40)) = 0.94.
  const covered = Number(await run(project, process.execPath, "check.mjs"));
  expect(Math.abs(covered - 0.94)).toBeLessThan(4 * Math.sqrt((0.94 * 0.06) / 2000));
  const lines = blocks.flatMap(({ kind, code }) => (kind === "sh" ? (code.match(/(?<=^npx redeal ).*/gm) ?? []) : []));
  const [first, second] = await Promise.all(lines.map((words) => command(words.replaceAll("'", ""))));
  expect(first.terms[0].method).toBe("symmetric");
  expect(second.scheme.units).toBe(4);
});

test("the guide's programs type-check", async () => {
  const programs = blocks.filter(({ kind }) => kind === "ts");
  for (const [i, { code }] of programs.entries()) writeFileSync(join(project, `guide${i}.ts`), code);
  const files = programs.map((_, i) => `guide${i}.ts`);
  const flags = "--noEmit --skipLibCheck --strict --module nodenext --target es2022".split(" ");
  expect(await run(project, join(root, "node_modules/.bin/tsc"), ...files, ...flags)).toBe("");
});
