import { type Descriptor, show, suggest } from "@redeal/core";
import { usage } from "./exit.js";
import type { Flags } from "./flags.js";
import { afterColon, flagOf, hasFlag, kebab } from "./naming.js";
import { isNumber } from "./values.js";

/** A plugin as it is typed: `name#export:argument,option=value`. */
export interface Spec {
  /** The flag and its value, for messages. */
  readonly typed: string;
  readonly name: string;
  readonly exportName?: string;
  /** Undefined if there is no colon. */
  readonly values?: readonly unknown[];
  readonly named: Readonly<Record<string, unknown>>;
}

/** The first colon of `C:\` and `file:` is part of the name. */
const SPEC = /^((?:[a-z]:[\\/]|file:)?[^:#]*)(?:#([^:]*))?(?::(.*))?$/is;

const camel = (name: string): string => name.replace(/-(\w)/g, (_, letter) => letter.toUpperCase());

function literal(text: string): unknown {
  if (isNumber(text)) return Number(text);
  return text === "true" || text === "false" ? text === "true" : text;
}

/** Reads the value of `flag`. */
export function parseSpec(flag: string, text: string): Spec {
  const [, name, exportName, tail] = SPEC.exec(text) as RegExpExecArray;
  const typed = `${flag} ${text}`;
  const items = (tail ? tail.split(",") : []).map((item) => /^(?:([\w-]+)=)?(.*)$/s.exec(item) as RegExpExecArray);
  const named = items.filter(([, key]) => key).map(([, key, value]) => [camel(key), literal(value)] as const);
  if (new Map(named).size < named.length) throw usage(`${typed} sets one option twice.`);
  const values = items.filter(([, key]) => !key).map(([, , value]) => literal(value));
  return { typed, name, exportName, values: tail === undefined ? tail : values, named: Object.fromEntries(named) };
}

/** The parameter, if the factory has one, and the values that are left. */
function leadingOf({ typed, name, values = [] }: Spec, { kind, parameter }: Descriptor): [unknown[], unknown[]] {
  if (!parameter) return [[], [...values]];
  // A statistic's parameter says what is estimated, so it is never assumed.
  if (values.length === 0 && kind === "statistic") {
    throw usage(`${typed} takes a value after a colon, as in ${name}:${parameter.example}.`);
  }
  if (parameter.several && values.length > 1) return [[values], []];
  return [[values[0] ?? parameter.example], values.slice(1)];
}

/** The arguments of a factory: what follows the colon, its columns, and the flags that it takes. */
export function argumentsOf(spec: Spec, descriptor: Descriptor, columns: readonly unknown[], flags: Flags): unknown[] {
  const { typed, named } = spec;
  const [leading, values] = leadingOf(spec, descriptor);
  const [known, keys] = [afterColon(descriptor), Object.keys(named)];
  if (known.length === 0 && values.length + keys.length > 0) {
    throw usage(`${typed} takes ${leading.length > 0 ? "only one value" : "nothing"} after a colon.`);
  }
  const unknown = keys.find((key) => !known.includes(key));
  if (unknown)
    throw usage(`${typed} has no option ${show(kebab(unknown))}. ${suggest(kebab(unknown), known.map(kebab))}`);
  if (values.length > known.length || known.slice(0, values.length).some((key) => keys.includes(key))) {
    throw usage(`${typed} has too many values. It takes ${known.map(kebab).join(", ")}, each once.`);
  }
  const flagged = (descriptor.options ?? []).filter((option) => hasFlag(descriptor, option));
  const options = [
    ...flagged.map((option) => [option, flags[flagOf(option) as keyof Flags]]),
    ...values.map((value, i) => [known[i], value]),
    ...Object.entries(named),
  ].filter(([, value]) => value !== undefined);
  const roles = Object.keys(descriptor.columns ?? {});
  return [...leading, ...roles.map((_, j) => columns[j]), ...(options.length > 0 ? [Object.fromEntries(options)] : [])];
}
