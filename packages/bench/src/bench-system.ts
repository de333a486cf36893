import { execFileSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { DATA } from "./bench-data.js";
import { PEER_ENV, PYTHON } from "./peers.js";
import { fastest, line, rounded } from "./timing.js";

const BIN = fileURLToPath(new URL("../../redeal/bin/redeal.js", import.meta.url));
const SCRIPT = fileURLToPath(new URL("../peers/script.py", import.meta.url));

const run = (program: string, ...args: string[]): string =>
  execFileSync(program, args, { cwd: fileURLToPath(new URL(".", import.meta.url)), env: PEER_ENV, encoding: "utf8" });

const evaluate = (code: string): number => Number(run(process.execPath, "-e", `(async () => { ${code} })()`));

/** Whole commands, from starting the process to the printed result, against a SciPy script on the same file. */
export async function* commandLines(folder: string): AsyncGenerator<string> {
  yield line("Command, one thread", "Rows", "Resamples", "redeal, ms", "Script with SciPy, ms", "Ratio");
  yield line("---", "--:", "--:", "--:", "--:", "--:");
  const file = join(folder, "data.csv");
  for (const [n, resamples] of [
    [20, 9999],
    [100_000, 999],
    [2_000_000, 199],
  ]) {
    writeFileSync(file, `x\n${Array.from(DATA.one(n).x, (value) => value.toFixed(5)).join("\n")}\n`);
    for (const name of ["mean", "median"]) {
      const flags = ["--stat", name, "--resamples", `${resamples}`, "--interval", "percentile", "--workers", "1"];
      const ours = await fastest(() => run(process.execPath, BIN, "ci", file, ...flags), 1500);
      const theirs = existsSync(PYTHON)
        ? await fastest(() => run(PYTHON, SCRIPT, file, name, `${resamples}`), 1500)
        : NaN;
      const peer = Number.isNaN(theirs) ? ["missing", ""] : [rounded(theirs), `${rounded(theirs / ours)}x`];
      yield line(`\`redeal ci --stat ${name}\``, rounded(n), resamples, rounded(ours), ...peer);
    }
  }
}

/** The milliseconds of one call of several seconds, in a new process. */
const longJob = (call: string, more: string): number =>
  evaluate(`const redeal = await import("redeal");
    const [x, began] = [new Float64Array(1e5).map(Math.random), performance.now()];
    ${call}(x, redeal.mean(), { interval: redeal.percentile(), resamples: 49_999, ${more} });
    console.log(performance.now() - began)`);

const peakMegabytes = (work: string): number =>
  evaluate(`const redeal = await import("redeal"); ${work}; console.log(process.resourceUsage().maxRSS / 1024)`);

const streamed = (batches: number): string =>
  `async function* rows() { for (let i = 0; i < ${batches}; i++) yield { x: new Float64Array(1e4).map(Math.random) }; }
   await redeal.bootstrapStream(rows(), redeal.mean())`;

/** What has a target of its own and no peer. */
export async function* systemLines(folder: string): AsyncGenerator<string> {
  yield line("Measure", "Result", "Target");
  yield line("---", "--:", "--:");
  const importing = 'const t = performance.now(); await import("redeal"); console.log(performance.now() - t)';
  yield line(
    "Importing `redeal`",
    `${rounded(Math.min(...[1, 2, 3, 4, 5].map(() => evaluate(importing))))} ms`,
    "under 100",
  );
  const file = join(folder, "small.csv");
  writeFileSync(file, `x\n${DATA.one(100).x.join("\n")}\n`);
  const command = await fastest(() => run(process.execPath, BIN, "ci", file, "--stat", "mean"), 1500);
  yield line("`redeal ci` on 100 rows, default options", `${rounded(command)} ms`, "under 250");

  const [alone, sliced] = ["redeal.bootstrap", "await redeal.bootstrapAsync"].map((call) => longJob(call, ""));
  yield line("Cost of `bootstrapAsync` over `bootstrap`, mean of 100,000 rows", `${rounded(sliced / alone)}x`, "");
  for (let threads = 2; threads <= availableParallelism(); threads *= 2) {
    const time = longJob("await redeal.bootstrapAsync", `executor: redeal.workers({ threads: ${threads} })`);
    yield line(
      `Speed-up on ${threads} threads, starting them included`,
      `${rounded(alone / time)}x`,
      threads === 2 ? "at least 1.7x" : "",
    );
  }

  const columns = Object.entries(DATA.modelled(150_000));
  const lines = Array.from(columns[0][1], (_, row) => columns.map(([, values]) => values[row].toFixed(4)).join());
  writeFileSync(file, `${columns.map(([name]) => name)}\n${lines.join("\n")}\n`);
  const regress = (threads: string): Promise<number> =>
    fastest(() => run(process.execPath, BIN, "regress", file, "--target", "y", "--workers", threads));
  const gain = (await regress("1")) / (await regress("2"));
  yield line("Speed-up of `redeal regress` on 2 threads, 150,000 rows", `${rounded(gain)}x`, "at least 1.7x");

  const random = "const random = (n) => new Float64Array(n).map(Math.random)";
  const grouped = `${random}; redeal.bootstrapBy({ x: random(1e5), g: random(1e5).map((_, i) => i % 1e4) }, redeal.median(), { by: "g" })`;
  yield line("Peak memory, medians of 10,000 groups", `${rounded(peakMegabytes(grouped))} MB`, "under 500");
  const predicted = `${random}; redeal.regress({ x: random(442), y: random(442) }, { target: "y", newRows: { x: random(1e5) } })`;
  yield line("Peak memory, bands for 100,000 new rows", `${rounded(peakMegabytes(predicted))} MB`, "under 500");
  const bca =
    "redeal.bootstrap(new Float64Array(1e7).map(Math.random), redeal.mean(), { interval: redeal.bca(), resamples: 199 })";
  yield line("Peak memory, BCa mean of 10,000,000 rows", `${rounded(peakMegabytes(bca))} MB`, "under 500");
  const peaks = [1000, 10_000].map((batches) => rounded(peakMegabytes(streamed(batches))));
  yield line("Peak memory, streaming 10,000,000 and 100,000,000 rows", `${peaks.join(" and ")} MB`, "no growth");
}
