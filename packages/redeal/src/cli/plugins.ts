import type { Interval, Regressor, Scheme } from "@redeal/core";
import { checkLevel } from "@redeal/core/engine";
import { type DesignFlag, type Entry, INTERVALS, MODELS, SCHEMES } from "./catalogue.js";
import { refuse, usage } from "./exit.js";
import type { Flags } from "./flags.js";
import type { Kind } from "./modules.js";
import { builtInName, factoryOf, optionsOf, parseSpec, type Spec } from "./specs.js";

/** The user's own plugin. The code that finds modules loads only now. */
export async function ownPlugin<T extends object>(kind: Kind, spec: Spec, entries: object): Promise<T> {
  return (await import("./modules.js")).loadPlugin<T>(kind, spec, Object.keys(entries));
}

async function pluginOf<T extends object>(kind: Kind, text: string, entries: Record<string, Entry>): Promise<T> {
  const spec = parseSpec(`--${kind}`, text);
  const name = builtInName(spec, entries);
  if (name === undefined) return ownPlugin<T>(kind, spec, entries);
  const options = optionsOf(spec, entries[name]);
  return (await factoryOf<T>(name, entries[name]))(options);
}

/** The only item of a list that other commands may have more of. */
export function only<T>(flag: string, items: readonly T[]): T {
  if (items.length > 1) throw usage(`This command takes one ${flag}, but was given ${items.length}.`);
  return items[0];
}

/** The methods of `--interval`, or else the default, which `standard` makes if it is not auto. */
export async function intervalsOf(flags: Flags, standard?: () => Interval): Promise<Interval[]> {
  // Now, and not once a large file has been read.
  checkLevel(flags);
  const made = (flags.interval ?? ["auto"]).map((text) =>
    standard && !flags.interval ? standard() : pluginOf<Interval>("interval", text, INTERVALS),
  );
  const intervals = await Promise.all(made);
  if (!flags.simultaneous) return intervals;
  const { simultaneous } = await import("@redeal/compare");
  return intervals.map((interval) => simultaneous(interval));
}

/** The models of `--model`. */
export function modelsOf(texts: readonly string[] = ["ols"]): Promise<Regressor[]> {
  return Promise.all(texts.map((text) => pluginOf<Regressor>("model", text, MODELS)));
}

const DESIGN: readonly DesignFlag[] = ["cluster", "strata", "nested", "block", "blockType"];

function impliedScheme({ cluster, strata, block, blockType }: Flags): string {
  if (cluster !== undefined) return "cluster";
  if (strata !== undefined) return "stratified";
  return block === undefined && blockType === undefined ? "iid" : "blocks";
}

function argumentsOf(name: string, spec: Spec, flags: Flags): unknown[] {
  const { uses = [], needs } = SCHEMES[name];
  const options = optionsOf(spec, SCHEMES[name]);
  if (needs && flags[needs] === undefined) throw usage(`${spec.typed} needs --${needs}, to name its column.`);
  if (name === "blocks") return [{ length: flags.block, type: flags.blockType }];
  if (name === "parametric") return [options.family ?? "normal"];
  const design = Object.fromEntries(uses.filter((flag) => flag !== needs).map((flag) => [flag, flags[flag]]));
  return [...(needs ? [flags[needs]] : []), { ...design, ...options }];
}

/** The schemes that the design's flags describe. A model's own schemes need a `target`. */
export async function schemesOf(flags: Flags & { target?: string }): Promise<Scheme[]> {
  if (flags.cluster === undefined || flags.strata === undefined) {
    refuse(flags, ["nested"], "without both --cluster and --strata");
  }
  const specs = (flags.scheme ?? [impliedScheme(flags)]).map((text) => parseSpec("--scheme", text));
  const names = specs.map((spec) => builtInName(spec, SCHEMES));
  const schemes = await Promise.all(
    specs.map(async (spec, k) => {
      const name = names[k];
      if (name === undefined) return ownPlugin<Scheme>("scheme", spec, SCHEMES);
      if (SCHEMES[name].from === "regression" && flags.target === undefined) {
        throw usage(`${spec.typed} resamples a model's errors, so it is for redeal regress.`);
      }
      return (await factoryOf<Scheme>(name, SCHEMES[name]))(...argumentsOf(name, spec, flags));
    }),
  );
  const unused = DESIGN.filter((flag) => !names.some((name) => name && SCHEMES[name].uses?.includes(flag)));
  const chosen = flags.scheme ? specs[0].typed : `--${flags.cluster === undefined ? "strata" : "cluster"}`;
  refuse(flags, unused, `with ${chosen}`);
  return schemes;
}

/** The flags that go to the library as they are. */
export function settingsOf(flags: Flags): Pick<Flags, "level" | "alternative" | "resamples" | "precision" | "seed"> {
  const { level, alternative, resamples, precision, seed } = flags;
  return Object.fromEntries(
    Object.entries({ level, alternative, resamples, precision, seed }).filter(([, value]) => value !== undefined),
  );
}
