// What the command line calls the library's options and plugins.
import type { Descriptor } from "@redeal/core";

/** `lowerIsBetter` as `lower-is-better`. */
export const kebab = (name: string): string => name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);

/** The flag that takes each kind of plugin. */
export const PLUGIN_FLAGS: Readonly<Record<Descriptor["kind"], string>> = {
  statistic: "--stat",
  interval: "--interval",
  scheme: "--scheme",
  model: "--model",
};

const RENAMED = new Map(
  Object.entries({
    format: "inputFormat",
    columns: "column",
    threads: "workers",
    concurrency: "workers",
    length: "block",
    type: "blockType",
  }),
);

/** The key, among the parsed flags, of a library option. */
export const flagOf = (option: string): string => RENAMED.get(option) ?? option;

/** The flags that go to any plugin of a kind whose descriptor lists them. */
export const SHARED = {
  statistic: ["positive", "baseline"],
  scheme: ["cluster", "strata", "nested", "block", "blockType"],
  interval: [],
  model: [],
} as const;

/** Whether a flag gives this option of a factory. */
export const hasFlag = ({ kind }: Descriptor, option: string): boolean =>
  SHARED[kind].some((flag) => flag === flagOf(option));

/** The options of a factory that follow its colon, in order. */
export const afterColon = (descriptor: Descriptor): string[] =>
  (descriptor.options ?? []).filter((option) => !hasFlag(descriptor, option));

/** Whether a factory takes a flag, as an option or as a column. */
export function takesFlag(descriptor: Descriptor | undefined, flag: string): boolean {
  const { columns = {}, options = [] } = descriptor ?? {};
  return [...Object.keys(columns), ...options].some((option) => flagOf(option) === flag);
}

/** A word as a shell must be given it. */
export const quoted = (word: string): string =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
