import type { Statistic } from "@redeal/core";
import { toStatistic } from "@redeal/core/engine";
import type { ColumnRequest } from "@redeal/io";
import { STATISTICS, type StatisticEntry } from "./catalogue.js";
import { refuse, usage } from "./exit.js";
import type { Flags } from "./flags.js";
import { ownPlugin } from "./plugins.js";
import { builtInName, factoryOf, parseSpec, type Spec } from "./specs.js";

/** A statistic that has not yet been given its columns. */
interface Unbound {
  readonly spec: Spec;
  /** How to read each column that the user chooses. */
  readonly types: readonly ColumnRequest["type"][];
  /** The columns that a module's statistic names by itself. */
  readonly own?: readonly string[];
  readonly entry?: StatisticEntry;
  bind(columns: readonly (string | undefined)[]): Statistic;
}

/** What `--stat` and `--column` ask for. */
export interface Measures {
  /** One for each statistic and each set of columns. */
  readonly statistics: readonly Statistic[];
  readonly columns: readonly ColumnRequest[];
  /** How many numeric columns the file must offer, if none was named. */
  readonly rest: number;
  /** With `paired`, the columns of each group. */
  readonly sets: readonly string[][];
}

/** No statistic is expected to take more unnamed columns. */
const MOST_COLUMNS = 16;

function leadingOf({ typed, values = [], named }: Spec, name: string): unknown[] {
  const { argument } = STATISTICS[name];
  const most = argument?.several ? Number.POSITIVE_INFINITY : Number(Boolean(argument));
  if (Object.keys(named).length > 0 || values.length > most || (argument && values.length === 0)) {
    const form = argument ? `a number after a colon, as in ${name}:${argument.example}` : "nothing after a colon";
    throw usage(`${typed} takes ${form}.`);
  }
  return values.length > 1 ? [values] : [...values];
}

async function builtIn(spec: Spec, name: string, labels: Pick<Flags, "positive" | "baseline">): Promise<Unbound> {
  const entry = STATISTICS[name];
  const leading = leadingOf(spec, name);
  const factory = await factoryOf<Statistic>(name, entry);
  const label = entry.label && labels[entry.label];
  const types = Object.values(entry.reads);
  const options = entry.label ? [{ [entry.label]: label }] : [];
  return { spec, entry, types, bind: (columns) => factory(...leading, ...types.map((_, j) => columns[j]), ...options) };
}

/** A module's statistic says which columns it reads only when it is offered the right number of them. */
async function fromOwn(spec: Spec, offered: number): Promise<Unbound> {
  const statistic = toStatistic(await ownPlugin<Statistic>("statistic", spec, STATISTICS));
  for (const count of [offered || 1, ...Array(MOST_COLUMNS + 1).keys()]) {
    const blanks = Array.from({ length: count }, (_, j) => `\0${j}`);
    try {
      const read = statistic.columns?.(blanks) ?? blanks;
      if (read.includes(undefined as never)) continue;
      const own = read.filter((column) => !blanks.includes(column));
      return { spec, own, types: Array(read.length - own.length).fill("number"), bind: () => statistic };
    } catch {
      // Not that many.
    }
  }
  throw usage(`${spec.typed} refuses every number of columns up to ${MOST_COLUMNS}. Have it name those that it reads.`);
}

/** Deals the columns out in sets of the size that a statistic reads. */
function setsOf({ spec, types, entry, own = [] }: Unbound, named: readonly string[], repeats: boolean): string[][] {
  const columns = named.filter((column) => !own.includes(column));
  const size = types.length;
  if (columns.length === size) return [columns];
  if (repeats && size > 0 && columns.length > 0 && columns.length % size === 0) {
    return Array.from({ length: columns.length / size }, (_, k) => columns.slice(k * size, (k + 1) * size));
  }
  const roles = entry ? ` (${Object.keys(entry.reads).join(", then ")})` : "";
  const reads = size === 0 ? "names its own columns" : `reads ${size} column${size > 1 ? "s" : ""}${roles}`;
  const remedy = size > columns.length ? "Repeat --column for each." : "Leave the others out.";
  throw usage(`${spec.typed} ${reads}, but --column names ${columns.length}. ${remedy}`);
}

/**
 * The statistics of `--stat`, on the columns of `--column`. With more columns than a statistic reads, it is computed on
 * each set of them in turn; if `paired`, the sets are the groups to compare.
 */
export async function measuresOf(flags: Flags, paired = false): Promise<Measures> {
  const { column: named = [], stat = ["mean"] } = flags;
  const unbound = await Promise.all(
    stat.map((text) => {
      const spec = parseSpec("--stat", text);
      const name = builtInName(spec, STATISTICS);
      return name === undefined ? fromOwn(spec, paired ? 0 : named.length) : builtIn(spec, name, flags);
    }),
  );
  const unused = (["positive", "baseline"] as const).filter((flag) =>
    unbound.every(({ entry }) => entry?.label !== flag),
  );
  refuse(flags, unused, `on ${stat.join(" or ")}`);
  const own = unbound.flatMap((each) => each.own ?? []).map((name): ColumnRequest => ({ name, type: "infer" }));
  const sizes = new Set(unbound.map(({ types }) => types.length));
  if (sizes.size > 1 && (paired || named.length === 0)) {
    throw usage(
      `These statistics read different numbers of columns. ${paired ? "Compare" : "Give --column, or run"} one at a time.`,
    );
  }
  if (named.length === 0) {
    return { statistics: unbound.map(({ bind }) => bind([])), columns: own, rest: [...sizes][0], sets: [] };
  }
  const sets = unbound.map((each) => setsOf(each, named, paired || each.entry !== undefined));
  const columns = unbound.flatMap(({ types }, k) =>
    sets[k].flatMap((set) => set.map((name, j) => ({ name, type: types[j] }))),
  );
  const statistics = unbound.flatMap(({ bind }, k) => sets[k].slice(0, paired ? 1 : undefined).map(bind));
  return { statistics, columns: [...columns, ...own], rest: 0, sets: sets[0] };
}

/** The statistics as one, so that they share their resamples. */
export async function asOne({ statistics }: Measures): Promise<Statistic> {
  return statistics.length === 1 ? statistics[0] : (await import("@redeal/statistics")).together(statistics);
}
