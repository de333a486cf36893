import { type Entry, STATISTICS } from "./catalogue.js";

/** A section of the help, as a heading and its lines. */
export const section = (heading: string, ...lines: string[]): string =>
  `\n${heading}:\n${lines.map((line) => `  ${line}`).join("\n")}`;

/** A list in lines that fit a terminal of 80 columns. */
const wrapped = (items: readonly string[]): string[] => items.join(", ").match(/\S.{0,74}(,|$)/g) ?? [];

/** The built-in names of a flag, with the options that each takes after a colon. */
export function namesHelp(heading: string, entries: Readonly<Record<string, Entry>>): string {
  const names = Object.entries(entries).map(([name, { options }]) =>
    options ? `${name}[:${options.join("|")}]` : name,
  );
  return section(heading, ...wrapped(names));
}

/** The statistics, by the columns that they read. */
export function statisticsHelp(): string {
  const byColumns = new Map<string, string[]>();
  for (const [name, { reads, argument }] of Object.entries(STATISTICS)) {
    const columns = Object.keys(reads).join(", ");
    byColumns.set(columns, [...(byColumns.get(columns) ?? []), argument ? `${name}:${argument.example}` : name]);
  }
  const lines = [...byColumns].flatMap(([columns, names]) =>
    wrapped(names).map((line, i, all) => (i === all.length - 1 ? `${line}  (${columns})` : line)),
  );
  return section("Statistics, with their columns in order", ...lines);
}

/** How to name a plugin. */
export const MODULES_HELP = section(
  "Options and modules",
  "Options follow a colon: calibrated:499, studentized:inner=100,scale=raw.",
  "A module is a path or a package: ./mine.js, my-package#exportName:0.1.",
);

/** The exit codes. */
export const EXIT_HELP = section(
  "Exit codes",
  "0    success; with --margin, better",
  "1    the data, a file or the run failed",
  "2    the command line is wrong",
  "3    with --margin, worse",
  "4    with --margin, inconclusive",
  "130  interrupted",
);
