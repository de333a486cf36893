// A job as data. The run, the command and the code are all made from it, so they cannot drift apart.

import { checkInteger, type Descriptor, type Factory, RedealError, type Text } from "@redeal/core";
import type { ReadOptions } from "@redeal/io/text";
import { hasFlag } from "../../../packages/redeal/src/cli/naming.js";
import { INTERVALS } from "./offered.js";
import type { Settings } from "./requests.js";

/** A factory, and what it is given. */
export class Use<T extends object = object> {
  constructor(
    private readonly factory: Factory<(...args: never[]) => T>,
    readonly columns: readonly string[] = [],
    readonly parameter?: unknown,
    readonly options: Readonly<Record<string, unknown>> = {},
  ) {}

  get descriptor(): Descriptor {
    return this.factory.descriptor;
  }

  get args(): unknown[] {
    const { parameter, columns, options } = this;
    return [
      ...(parameter === undefined ? [] : [parameter]),
      ...columns,
      ...(Object.keys(options).length ? [options] : []),
    ];
  }

  make(): T {
    return this.factory(...(this.args as never[]));
  }
}

export interface Plan {
  readonly call: "bootstrap" | "bootstrapBy" | "compare" | "regress" | "coverage";
  /** The data's file, and how it is read. A study has none. */
  readonly input?: { readonly file: string; readonly options: ReadOptions };
  readonly statistic?: Use;
  readonly methods: readonly Use[];
  /** The call's options, besides the interval. A plugin among them is a `Use`. */
  readonly options: Readonly<Record<string, unknown>>;
}

/** A plan's options as the library takes them. */
export const optionsIn = ({ options }: Plan): object =>
  Object.fromEntries(Object.entries(options).map(([key, value]) => [key, value instanceof Use ? value.make() : value]));

/** Without the entries that were left empty or off. */
export const given = (options: object): Record<string, unknown> =>
  Object.fromEntries(Object.entries(options).filter(([, value]) => value !== "" && value !== undefined));

/** A number where the text is one, and otherwise the text, for whatever takes it to refuse. */
const numberOrText = (typed: string): number | string =>
  typed.trim() === "" || !Number.isFinite(Number(typed)) ? typed : Number(typed);

/** Whether text is a number just as it would be printed, unlike 007. */
export const isNumeral = (text: string): boolean => Number.isFinite(Number(text)) && String(Number(text)) === text;

/** A factory with what was typed for it. */
export function useOf<T extends object>(
  factory: Factory<(...args: never[]) => T>,
  typed: Settings["typed"],
  columns: readonly string[] = [],
): Use<T> {
  const { descriptor } = factory;
  const { parameter, options = [] } = descriptor;
  const text = typed.parameter ?? String(parameter?.example);
  const leading = parameter?.several && text.includes(",") ? text.split(",").map(numberOrText) : numberOrText(text);
  // An option with a flag of its own names a label, which stays as it was typed.
  const entries = options.map((key) => [key, hasFlag(descriptor, key) ? typed[key] : numberOrText(typed[key] ?? "")]);
  return new Use(factory, columns, parameter && leading, given(Object.fromEntries(entries)));
}

/** A whole number as it was typed, with or without marks between its thousands. */
export function wholeNumber(name: Text, typed: string, least: number, most: number): number {
  const grouped = /^[1-9]\d{0,2}([,.'_\s])\d{3}(\1\d{3})*$/.test(typed.trim());
  return checkInteger(name, numberOrText(grouped ? typed.replace(/\D/g, "") : typed), least, most);
}

/** The part of a plan that both pages share. */
export function runOf({ methods, level, resamples, seed }: Settings): Pick<Plan, "methods" | "options"> {
  if (methods.length === 0) throw new RedealError("INVALID_OPTION", "Tick at least one method.");
  if (seed === "") throw new RedealError("INVALID_OPTION", ["Type any number or word as ", { option: "seed" }, "."]);
  return {
    methods: methods.map((method) => new Use(INTERVALS[method])),
    options: {
      level: Number(level),
      resamples: wholeNumber({ option: "resamples" }, resamples, 2, 1_000_000),
      seed: isNumeral(seed) ? Number(seed) : seed,
    },
  };
}
