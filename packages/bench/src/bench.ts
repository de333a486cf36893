// npm run bench [-- PATTERN] [-- --max-rows N] [-- --write]: times redeal beside its peers. See docs/benchmarks.md.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { CASES, type Case } from "./bench-cases.js";
import { commandLines, systemLines } from "./bench-system.js";
import { peerVersions, startPeers } from "./peers.js";
import { line, rounded } from "./timing.js";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { write: { type: "boolean" }, "max-rows": { type: "string", default: "Infinity" } },
});
const pattern = new RegExp(positionals[0] ?? "");
const folder = mkdtempSync(join(tmpdir(), "redeal-bench-"));
const { python, r } = startPeers();

async function measure(job: Case, n: number): Promise<string> {
  const [file, resamples] = [join(folder, "columns"), job.resamples(n)];
  const child = [fileURLToPath(new URL("time-case.ts", import.meta.url)), `${CASES.indexOf(job)}`, `${n}`, file];
  const { time, peers } = JSON.parse(
    execFileSync(process.execPath, [...process.execArgv, ...child], { encoding: "utf8" }),
  );
  const times: [string, number][] = Object.entries({
    ...peers,
    ...(job.peer && (await python?.time(JSON.stringify({ ...job.peer, file, n, resamples })))),
    ...(job.peer?.job === "statistic" && (await r?.time([file, n, resamples, job.peer.name].join("\t")))),
  });
  const head = [job.name, rounded(n), rounded(time)];
  if (times.length === 0) return line(...head, "no peer installed", "", "");
  times.sort(([, a], [, b]) => a - b);
  const ratio = times[0][1] / time;
  const listed = times.map(([peer, took]) => `${peer} ${rounded(took)}`).join("; ");
  return line(...head, listed, `${rounded(ratio)}x`, `${job.target(n)}x${ratio < job.target(n) ? " **missed**" : ""}`);
}

async function* libraryLines(): AsyncGenerator<string> {
  yield line("Work", "Rows", "redeal, ms", "Peers, fastest first, ms", "Ratio", "Target");
  yield line("---", "--:", "--:", "---", "--:", "--:");
  for (const job of CASES.filter(({ name }) => pattern.test(name))) {
    for (const n of job.sizes) if (n <= Number(values["max-rows"])) yield await measure(job, n);
  }
}

const printed: string[] = [];
function print(text: string): void {
  printed.push(text);
  console.log(text);
}

try {
  print(`${cpus()[0].model.trim()}, ${cpus().length} cores; Node ${process.versions.node}; ${peerVersions()}.`);
  const sections = { Library: libraryLines(), Commands: commandLines(folder), System: systemLines(folder) };
  for (const [title, lines] of Object.entries(sections)) {
    if (title !== "Library" && !pattern.test(title)) continue;
    print(`\n### ${title}\n`);
    for await (const text of lines) print(text);
  }
} finally {
  python?.close();
  r?.close();
  rmSync(folder, { recursive: true });
}

if (values.write) {
  const page = new URL("../../../docs/benchmarks.md", import.meta.url);
  const [before] = readFileSync(page, "utf8").split("## Results");
  writeFileSync(page, `${before}## Results\n\n${printed.join("\n")}\n`);
}
