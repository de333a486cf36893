import type { Descriptor, Interval, Regressor, Scheme } from "@redeal/core";
import { checkLevel } from "@redeal/core/engine";
import { builtIn, type Kind } from "./built-in.js";
import { refuse, usage } from "./exit.js";
import type { Flags } from "./flags.js";
import { flagOf, PLUGIN_FLAGS, SHARED, takesFlag } from "./naming.js";
import { argumentsOf, parseSpec, type Spec } from "./specs.js";

/** What a spec names: a built-in factory, or an export of the user's. */
export interface Maker<T> {
  readonly spec: Spec;
  /** Undefined for an export that is no factory. It gets what follows its colon, and no columns or flags. */
  readonly descriptor?: Descriptor;
  make(columns: readonly unknown[], flags: Flags): Promise<T>;
}

/** Finds what was typed. The code that finds modules loads only if it is not built in. */
export async function makerOf<T extends object>(kind: Kind, text: string): Promise<Maker<T>> {
  const spec = parseSpec(PLUGIN_FLAGS[kind], text);
  const factory = spec.exportName === undefined ? await builtIn(kind, spec.name) : undefined;
  if (!factory) return (await import("./modules.js")).ownMaker<T>(kind, spec);
  const { descriptor } = factory;
  const make: Maker<T>["make"] = async (columns, flags) =>
    factory(...(argumentsOf(spec, descriptor, columns, flags) as never[])) as T;
  return { spec, descriptor, make };
}

function pluginsOf<T extends object>(kind: Kind, texts: readonly string[]): Promise<T[]> {
  return Promise.all(texts.map(async (text) => (await makerOf<T>(kind, text)).make([], {})));
}

/** Refuses the flags for plugins of a kind that none of these takes. */
export function refuseUnused(kind: Kind, makers: readonly Maker<object>[], flags: Flags, reason: string): void {
  const unused = SHARED[kind].filter((flag) => !makers.some(({ descriptor }) => takesFlag(descriptor, flag)));
  refuse(flags, unused, reason);
}

/** The only item of a list that other commands may have more of. */
export function only<T>(flag: string, items: readonly T[]): T {
  if (items.length > 1) throw usage(`This command takes one ${flag}, but was given ${items.length}.`);
  return items[0];
}

/** The methods of `--interval`. */
export async function intervalsOf(flags: Flags): Promise<Interval[]> {
  // Now, and not once a large file has been read.
  checkLevel(flags);
  const intervals = await pluginsOf<Interval>("interval", flags.interval ?? ["auto"]);
  if (!flags.simultaneous) return intervals;
  const { simultaneous } = await import("@redeal/compare");
  return intervals.map((interval) => simultaneous(interval));
}

/** The models of `--model`. */
export const modelsOf = (texts: readonly string[] = ["ols"]): Promise<Regressor[]> => pluginsOf("model", texts);

function impliedScheme({ cluster, strata, block, blockType }: Flags): string {
  if (cluster !== undefined) return "cluster";
  if (strata !== undefined) return "stratified";
  return block === undefined && blockType === undefined ? "iid" : "blocks";
}

/** A scheme takes each of its columns from the flag that is named after the column's role. */
function schemeOf(
  { spec, descriptor, make }: Maker<Scheme>,
  flags: Flags & { target?: string; formula?: string },
): Promise<Scheme> {
  if (descriptor?.programOptions?.includes("target") && (flags.target ?? flags.formula) === undefined) {
    throw usage(`${spec.typed} resamples a model's errors, so it is for redeal regress.`);
  }
  const columns = Object.keys(descriptor?.columns ?? {}).map((role) => {
    const flag = SHARED.scheme.find((name) => name === flagOf(role));
    if (flag && flags[flag] === undefined) throw usage(`${spec.typed} needs --${flag}, to name its column.`);
    return flag && flags[flag];
  });
  return make(columns, flags);
}

/** The schemes that the design's flags describe. A model's own schemes need a `target`. */
export async function schemesOf(flags: Flags & { target?: string }): Promise<Scheme[]> {
  if (flags.cluster === undefined || flags.strata === undefined) {
    refuse(flags, ["nested"], "without both --cluster and --strata");
  }
  const texts = flags.scheme ?? [impliedScheme(flags)];
  const makers = await Promise.all(texts.map((text) => makerOf<Scheme>("scheme", text)));
  const schemes = await Promise.all(makers.map((maker) => schemeOf(maker, flags)));
  const chosen = flags.scheme ? makers[0].spec.typed : `--${flags.cluster === undefined ? "strata" : "cluster"}`;
  refuseUnused("scheme", makers, flags, `with ${chosen}`);
  return schemes;
}

const SETTINGS = ["level", "alternative", "resamples", "precision", "seed", "weight", "missing"] as const;

/** The flags that go to the library as they are. */
export function settingsOf(flags: Flags): Pick<Flags, (typeof SETTINGS)[number]> {
  return Object.fromEntries(SETTINGS.flatMap((name) => (flags[name] === undefined ? [] : [[name, flags[name]]])));
}
