/** `npm run trials`: measures the default interval on the trial set. docs/guide/trial-set.md has the flags. */
import { writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { CELLS } from "./cells/index.js";
import { measureAll } from "./pool.js";
import { line, summaryText, writePage } from "./report.js";

const { values: flags } = parseArgs({
  options: {
    half: { type: "string" },
    only: { type: "string" },
    trials: { type: "string", default: "1000" },
    resamples: { type: "string", default: "499" },
    rivals: { type: "boolean", default: false },
    jobs: { type: "string", default: "2" },
    json: { type: "string" },
    write: { type: "boolean", default: false },
  },
});

function refuse(message: string): never {
  console.error(message);
  process.exit(2);
}

function count(flag: "trials" | "resamples" | "jobs"): number {
  const value = Number(flags[flag]);
  return Number.isInteger(value) && value > 0 ? value : refuse(`--${flag} takes a whole number above 0.`);
}

// The held half is seen only on request.
const half = flags.half ?? (flags.write ? "held" : "tune");
if (!["tune", "held", "classic", "all"].includes(half)) refuse("--half takes tune, held, classic or all.");
if (flags.write && (half !== "held" || flags.only))
  refuse("--write measures the held half: leave out --half and --only.");

const only = new RegExp(flags.only ?? "");
const cells = CELLS.filter(
  (cell) => [cell.half, "all"].includes(half) && (only.test(cell.id) || only.test(cell.family)),
);
if (cells.length === 0) refuse(`No cell matches --half ${half} --only ${flags.only}.`);

const options = { trials: count("trials"), resamples: count("resamples"), rivals: flags.rivals };
const [requests, jobs] = [cells.map(({ id }) => ({ id, options })), count("jobs")];
console.log(line(flags.rivals));
const results = await measureAll(requests, jobs, (measurement) => console.log(line(flags.rivals, measurement)));
console.log(`\n${summaryText(results)}`);

if (flags.json) {
  const keepOpen = (_: string, value: unknown): unknown => (value === Infinity ? "Infinity" : value);
  writeFileSync(flags.json, `${JSON.stringify(results, keepOpen, 2)}\n`);
}
if (flags.write) {
  const settings = `--trials ${options.trials} --resamples ${options.resamples}${flags.rivals ? " --rivals" : ""}`;
  writePage(results, `npm run trials -- ${settings} --write`, flags.rivals);
}
