import type { Descriptor } from "@redeal/core";
import { everyBuiltIn, type Kind } from "./built-in.js";
import { afterColon, kebab } from "./naming.js";

/** A section of the help, as a heading and its lines. */
export const section = (heading: string, ...lines: string[]): string =>
  `\n${heading}:\n${lines.map((line) => `  ${line}`).join("\n")}`;

/** A list in lines that fit a terminal of 80 columns. */
const wrapped = (items: readonly string[]): string[] => items.join(", ").match(/\S.{0,74}(,|$)/g) ?? [];

const HEADINGS: Readonly<Record<Kind, string>> = {
  statistic: "Statistics, with their columns in order",
  model: "Models",
  interval: "Intervals",
  scheme: "Schemes",
};

function usageOf(name: string, descriptor: Descriptor): string {
  const options = afterColon(descriptor).map(kebab).join("|");
  const { parameter } = descriptor;
  return `${kebab(name)}${parameter ? `:${parameter.example}` : ""}${options && `[${parameter ? "," : ":"}${options}]`}`;
}

/** The built-in plugins of a kind, with what each takes after a colon. Statistics are grouped by their columns. */
export async function namesHelp(kind: Kind): Promise<string> {
  const byColumns = new Map<string, string[]>();
  for (const [name, { descriptor }] of await everyBuiltIn(kind)) {
    const columns = kind === "statistic" ? `  (${Object.keys(descriptor.columns ?? {}).join(", ")})` : "";
    byColumns.set(columns, [...(byColumns.get(columns) ?? []), usageOf(name, descriptor)]);
  }
  const lines = [...byColumns]
    .sort(([, a], [, b]) => b.length - a.length)
    .flatMap(([columns, names]) =>
      wrapped(names).map((line, i, all) => (i === all.length - 1 ? line + columns : line)),
    );
  return section(HEADINGS[kind], ...lines);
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
  "0    success; with a verdict, better or pass",
  "1    the data, a file or the run failed",
  "2    the command line is wrong",
  "3    with a verdict, worse",
  "4    with a verdict, inconclusive",
  "130  interrupted",
);
