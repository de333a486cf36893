import { checkChoice, type Diagnostic, type Seed } from "@redeal/core";
import { type DescribeOptions, FORMATS, type FormatOptions, formatResult, type Reportable } from "@redeal/report";
import { refuse, usage } from "./exit.js";
import { tell } from "./failure.js";
import { checkOutput, inputs, writeWhole } from "./files.js";
import type { Flags } from "./flags.js";
import { version } from "./package-files.js";
import { rowWords } from "./rows.js";
import { forShell } from "./shell.js";
import { forTerminal } from "./voice.js";

/** The width and colour of standard output. */
export function screen(): Pick<FormatOptions, "width" | "color"> {
  const { isTTY, columns } = process.stdout;
  const asked = /^[1-9]\d{0,3}$/.test(process.env.COLUMNS ?? "") ? Number(process.env.COLUMNS) : 100;
  return { width: (isTTY && columns) || asked, color: Boolean(isTTY) && process.stdout.hasColors() };
}

/** Refuses now what could otherwise fail only after the computation. `paths` are the files that will be read. */
export async function checkOutputs(flags: Flags, paths: readonly string[]): Promise<void> {
  inputs.push(...paths);
  checkChoice("--format", flags.format ?? "table", FORMATS);
  if (paths.filter((path) => path === "-").length > 1) throw usage("Standard input can be read only once.");
  if (flags.plot === undefined) refuse(flags, ["plotKind"], "without --plot");
  if (flags.report === undefined) refuse(flags, ["checks"], "without --report");
  if (!flags.checks && flags.plotKind !== "influence" && flags.plotKind !== "quantiles")
    refuse(flags, ["plotTerm"], "without --checks, or --plot-kind influence or quantiles");
  const plot = flags.plot === undefined ? undefined : checkOutput("--plot", flags.plot, [".svg"]);
  const report = flags.report === undefined ? undefined : checkOutput("--report", flags.report, [".html", ".htm"]);
  if (plot && plot === report) throw usage("--plot and --report name the same file.");
  if (flags.plotKind !== undefined) {
    checkChoice("--plot-kind", flags.plotKind, (await import("@redeal/report/plots")).PLOTS);
  }
}

/** Adds what reading the files found to a result, and words it all. In place: its methods cannot be copied. */
export async function annotate<T extends { diagnostics: readonly Diagnostic[] }>(
  result: T,
  notes: readonly Diagnostic[],
): Promise<T> {
  return Object.assign(result, { diagnostics: await Promise.all([...notes, ...result.diagnostics].map(forTerminal)) });
}

/** The command line that repeats a result. It leaves out Redis, whose URL may hold a password and changes no bit. */
function commandFor(flags: Flags, seed: Seed): string {
  const [name, ...words] = process.argv.slice(2);
  const kept = words.filter(
    (word, i) => !/^--(redis|queue)(=|$)/.test(word) && !/^--(redis|queue)$/.test(words[i - 1]),
  );
  const seeding = flags.seed === undefined ? ["--seed", String(seed)] : [];
  const end = kept.includes("--") ? kept.indexOf("--") : kept.length;
  return ["redeal", name, ...kept.slice(0, end), ...seeding, ...kept.slice(end)].map(forShell).join(" ");
}

/** Prints a result. */
function print(result: Reportable, { format }: Flags, about: DescribeOptions): void {
  process.stdout.write(formatResult(result, { ...about, ...screen(), format }));
  // A CSV table has room only for the codes.
  if (format !== "csv") return;
  const diagnostics = (result.kind === "models" ? result.models : [result]).flatMap((each) => each.diagnostics);
  for (const line of new Set(diagnostics.map(({ code, message }) => `${message} (${code})`))) tell(line);
}

/** Writes the plot and the report that were asked for. */
async function draw(result: Reportable, flags: Flags, about: DescribeOptions): Promise<void> {
  const { plot, report, plotKind, plotTerm, checks } = flags;
  if (plot === undefined && report === undefined) return;
  const { plotSvg, reportHtml } = await import("@redeal/report/plots");
  const command = commandFor(flags, result.seed);
  const shared = { ...about, term: plotTerm, nameRow: rowWords };
  const files: [string, string][] = [];
  if (plot !== undefined) files.push([plot, plotSvg(result, { ...shared, kind: plotKind as never })]);
  if (report !== undefined)
    files.push([report, reportHtml(result, { ...shared, checks, version: version(), command })]);
  for (const [path, text] of files) {
    await writeWhole(path, text);
    if (process.stderr.isTTY) tell(`Wrote ${path}`);
  }
}

/** Prints a result, and writes its files. */
export async function deliver(result: Reportable, flags: Flags, about: DescribeOptions): Promise<void> {
  print(result, flags, about);
  await draw(result, flags, about);
}

/** Refuses `--simultaneous` for one interval. Only the result knows how many terms there are. */
export function checkSimultaneous({ terms }: { terms: readonly unknown[] }, flags: Flags): void {
  if (terms.length === 1) refuse(flags, ["simultaneous"], "on a single interval");
}
