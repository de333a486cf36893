import { show, suggest } from "@redeal/core";
import type { Entry } from "./catalogue.js";
import { kebab, usage } from "./exit.js";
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

/** A factory, called with what the user typed. It checks its own arguments. */
export type Factory<T> = (...args: unknown[]) => T;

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

/** The built-in name that a spec means, in whatever case it was typed. */
export function builtInName({ name, exportName }: Spec, entries: object): string | undefined {
  const squash = (text: string): string => text.replace(/[-_]/g, "").toLowerCase();
  return exportName === undefined ? Object.keys(entries).find((known) => squash(known) === squash(name)) : undefined;
}

/** A built-in plugin's factory. */
export async function factoryOf<T>(name: string, { from }: Entry): Promise<Factory<T>> {
  return (await import(`@redeal/${from}`))[camel(name)];
}

/** What follows the colon, as a built-in plugin's options. */
export function optionsOf({ typed, values = [], named }: Spec, { options = [] }: Entry): Record<string, unknown> {
  const keys = Object.keys(named).map(kebab);
  if (options.length === 0 && values.length + keys.length > 0) throw usage(`${typed} takes nothing after a colon.`);
  const unknown = keys.find((key) => !options.includes(key));
  if (unknown) throw usage(`${typed} has no option ${show(unknown)}. ${suggest(unknown, options)}`);
  if (values.length > options.length || options.slice(0, values.length).some((key) => keys.includes(key))) {
    throw usage(`${typed} has too many values. It takes ${options.join(", ")}, each once.`);
  }
  return { ...Object.fromEntries(values.map((value, i) => [camel(options[i]), value])), ...named };
}
