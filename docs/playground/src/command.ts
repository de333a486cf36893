// A plan as a command line, in the CLI's own names and quoting.

import { flagOf, hasFlag, kebab, PLUGIN_FLAGS } from "../../../packages/redeal/src/cli/naming.js";
import { forList, forShell } from "../../../packages/redeal/src/cli/shell.js";
import { type Plan, Use } from "./plan.js";

const COMMANDS = { bootstrap: "ci", bootstrapBy: "ci", compare: "compare", regress: "regress", coverage: "coverage" };

const columnFlags = (columns: readonly string[]): string[] => columns.flatMap((name) => ["--column", name]);

function pluginFlags({ descriptor, parameter, columns, options }: Use): string[] {
  const { kind, name, short = name, columns: roles = {} } = descriptor;
  // A scheme is implied by the flags that name its columns.
  if (kind === "scheme") return Object.keys(roles).flatMap((role, i) => flagsOf(role, columns[i]));
  const entries = Object.entries(options);
  const named = entries.flatMap(([key, value]) => (hasFlag(descriptor, key) ? [] : `${kebab(key)}=${value}`));
  const tail = [parameter ?? [], named].flat().join();
  const flagged = entries.flatMap(([key, value]) => (hasFlag(descriptor, key) ? flagsOf(key, value) : []));
  return [PLUGIN_FLAGS[kind], kebab(short) + (tail && `:${tail}`), ...flagged];
}

function flagsOf(option: string, value: unknown): string[] {
  if (value instanceof Use) return pluginFlags(value);
  const flag = kebab(flagOf(option));
  if (option === "paired") return ["--paired", ...columnFlags((value as string[][]).flat())];
  if (typeof value === "boolean") return value ? [`--${flag}`] : [`--no-${flag}`];
  if (!Array.isArray(value)) return [`--${flag}`, String(value)];
  // In a list, an open bracket would hold on to the commas after it.
  const items = value.every((name) => /^[\w.]+$/.test(name)) ? [value.join()] : value.map(forList);
  return items.flatMap((item) => [`--${flag}`, item]);
}

/** The command that gives a plan's numbers. */
export function commandOf({ call, input, statistic, methods, options }: Plan): string {
  const { columns: _, rest: __, ...reading } = input?.options ?? {};
  const words = [
    ...(input ? [input.file.replace(/^-/, "./-")] : []),
    ...(statistic ? pluginFlags(statistic) : []),
    ...(statistic && input && !options.paired ? columnFlags(statistic.columns) : []),
    ...Object.entries({ ...reading, ...options }).flatMap(([option, value]) => flagsOf(option, value)),
    ...["--interval", methods.map(({ descriptor }) => kebab(descriptor.name)).join()],
  ];
  return ["redeal", COMMANDS[call], ...words].map(forShell).join(" ");
}
