// npm run bench [-- PATTERN] [-- --write]: times redeal beside its peers. See docs/benchmarks.md.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import type { Case } from "./bench-case.js";
import { MAIN } from "./bench-main.js";
import { MORE } from "./bench-more.js";
import { commandLines, systemLines } from "./bench-system.js";
import { peerVersions, startPeers } from "./peers.js";
import { line, rounded } from "./timing.js";

const { values, positionals } = parseArgs({ allowPositionals: true, options: { write: { type: "boolean" } } });
const pattern = new RegExp(positionals[0] ?? "", "i");
const folder = mkdtempSync(join(tmpdir(), "redeal-bench-"));
const { python, r } = startPeers();

async function measure(job: Case): Promise<string> {
  const { name, rows: n, resamples = 9999, target = 1.5, peer } = job;
  const file = join(folder, "columns");
  const child = [fileURLToPath(new URL("time-case.ts", import.meta.url)), `${[...MAIN, ...MORE].indexOf(job)}`, file];
  const { first, time, peers } = JSON.parse(
    execFileSync(process.execPath, [...process.execArgv, ...child], { encoding: "utf8" }),
  );
  const theirs =
    peer &&
    (await (peer[0] === "R" ? r : python)?.time(JSON.stringify({ job: peer[0], name: peer[1], file, n, resamples })));
  const [best] = Object.entries<number>({ ...peers, ...theirs }).sort(([, a], [, b]) => a - b);
  const head = [name, rounded(n), rounded(time), rounded(first)];
  if (!best) return line(...head, "no peer installed", "", "");
  const ratio = best[1] / time;
  const verdict = `${target}x${ratio < target ? " **missed**" : ""}`;
  return line(...head, `${best[0]} ${rounded(best[1])}`, `${rounded(ratio)}x`, verdict);
}

async function* linesOf(cases: readonly Case[]): AsyncGenerator<string> {
  yield line("Work", "Rows", "redeal, ms", "First call", "Fastest peer, ms", "Ratio", "Target");
  yield line("---", "--:", "--:", "--:", "---", "--:", "--:");
  for (const job of cases) yield await measure(job);
}

const printed: string[] = [];
function print(text: string): void {
  printed.push(text);
  console.log(text);
}

try {
  print(`${cpus()[0].model.trim()}, ${cpus().length} cores; Node ${process.versions.node}; ${peerVersions()}.`);
  const chosen = (title: string, cases: readonly Case[]): Case[] =>
    cases.filter(({ name }) => pattern.test(title) || pattern.test(name));
  const [main, more] = [chosen("Main", MAIN), chosen("More", MORE)];
  const sections = [
    ["", main.length > 0 && linesOf(main)],
    ["Every other statistic, interval, scheme and model", more.length > 0 && linesOf(more)],
    ["Whole commands", pattern.test("Commands") && commandLines(folder)],
    ["Threads, memory and start-up", pattern.test("System") && systemLines(folder)],
  ] as const;
  for (const [title, lines] of sections) {
    if (!lines) continue;
    print(title && `\n<details>\n<summary>${title}</summary>\n`);
    for await (const text of lines) print(text);
    if (title) print("\n</details>");
  }
} finally {
  python?.close();
  r?.close();
  rmSync(folder, { recursive: true });
}

if (values.write) {
  const page = new URL("../../../docs/benchmarks.md", import.meta.url);
  const results = /(?<=<!-- results -->\n).*?(?=<!-- end -->)/s;
  writeFileSync(
    page,
    readFileSync(page, "utf8").replace(results, () => `\n${printed.join("\n")}\n\n`),
  );
}
