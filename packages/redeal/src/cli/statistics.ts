import type { Statistic } from "@redeal/core";
import { toStatistic } from "@redeal/core/engine";
import type { ColumnRequest } from "@redeal/io";
import { usage } from "./exit.js";
import type { Flags } from "./flags.js";
import { type Maker, makerOf, refuseUnused } from "./plugins.js";
import type { Spec } from "./specs.js";
import { toList } from "./values.js";

/** A statistic that has not yet been given its columns. */
interface Unbound {
  readonly spec: Spec;
  /** How to read each column that the user chooses. */
  readonly types: readonly ColumnRequest["type"][];
  /** The columns that a module's statistic names by itself. */
  readonly own?: readonly string[];
  /** What its descriptor calls each column. */
  readonly roles?: readonly string[];
  bind(columns: readonly string[]): Statistic | Promise<Statistic>;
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
  /** Whether one of them divides the rows by a column of labels. */
  readonly readsGroups: boolean;
}

/** A statistic with its own columns, as in `ratio(clicks,views)`. */
const CALL = /^([\w-]+(?::[^(]*)?)\((.+)\)$/s;

/** No statistic is expected to take more unnamed columns. */
const MOST_COLUMNS = 16;

/** With no descriptor to say which columns it reads, a statistic tells only when it is offered the right number. */
async function unboundOf(
  { spec, descriptor, make }: Maker<Statistic>,
  offered: number,
  flags: Flags,
): Promise<Unbound> {
  if (descriptor?.columns) {
    const [roles, types] = [Object.keys(descriptor.columns), Object.values(descriptor.columns)];
    return { spec, roles, types, bind: (columns) => make(columns, flags) };
  }
  const statistic = toStatistic(await make([], flags));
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
function setsOf({ spec, types, roles, own = [] }: Unbound, named: readonly string[], repeats: boolean): string[][] {
  const columns = named.filter((column) => !own.includes(column));
  const size = types.length;
  if (columns.length === size) return [columns];
  if (repeats && size > 0 && columns.length > 0 && columns.length % size === 0) {
    return Array.from({ length: columns.length / size }, (_, k) => columns.slice(k * size, (k + 1) * size));
  }
  const order = roles ? ` (${roles.join(", then ")})` : "";
  const reads = size === 0 ? "names its own columns" : `reads ${size} column${size > 1 ? "s" : ""}${order}`;
  const remedy = size > columns.length ? "Repeat --column for each." : "Leave the others out.";
  throw usage(`${spec.typed} ${reads}, but --column names ${columns.length}. ${remedy}`);
}

/**
 * The statistics of `--stat`, on the columns of `--column`. With more columns than a statistic reads, it is computed on
 * each set of them in turn; if `paired`, the sets are the groups to compare.
 */
export async function measuresOf(flags: Flags, paired = false): Promise<Measures> {
  const { column: named = [], stat: texts = ["mean"] } = flags;
  const calls = texts.map((text) => CALL.exec(text));
  const stat = texts.map((text, k) => calls[k]?.[1] ?? text);
  const makers = await Promise.all(stat.map((text) => makerOf<Statistic>("statistic", text)));
  refuseUnused("statistic", makers, flags, `on ${stat.join(" or ")}`);
  const unbound = await Promise.all(makers.map((maker) => unboundOf(maker, paired ? 0 : named.length, flags)));
  const readsGroups = unbound.some(({ types }) => types.includes("label"));
  const own = unbound.flatMap((each) => each.own ?? []).map((name): ColumnRequest => ({ name, type: "infer" }));
  const sizes = new Set(unbound.map(({ types }) => types.length));
  const given = calls.map((call) => call && toList(call[2]));
  if (paired && given.some(Boolean)) throw usage("With --paired, name the columns of each group with --column.");
  if (given.every(Boolean) && named.length > 0)
    throw usage("--column has no effect when each statistic names its own columns.");
  const unnamed = named.length === 0 && !given.some(Boolean);
  if (sizes.size > 1 && (paired || unnamed)) {
    throw usage(
      `These statistics read different numbers of columns. ${paired ? "Compare" : "Give --column, or run"} one at a time.`,
    );
  }
  if (unnamed) {
    const statistics = await Promise.all(unbound.map(({ bind }) => bind([])));
    return { statistics, columns: own, rest: [...sizes][0], sets: [], readsGroups };
  }
  // Columns that cannot serve every statistic, but are just enough for one each, are dealt out in order.
  const ends = unbound.map((_, k) => unbound.slice(0, k + 1).reduce((count, { types }) => count + types.length, 0));
  const dealt = !paired && ends.at(-1) === named.length && unbound.some(({ types }) => named.length % types.length > 0);
  const sets = unbound.map((each, k) => {
    const own = given[k] ?? (dealt ? named.slice(ends[k] - each.types.length, ends[k]) : undefined);
    return setsOf(each, own ?? named, !own && (paired || each.roles !== undefined));
  });
  const columns = unbound.flatMap(({ types }, k) =>
    sets[k].flatMap((set) => set.map((name, j) => ({ name, type: types[j] }))),
  );
  const statistics = await Promise.all(
    unbound.flatMap(({ bind }, k) => sets[k].slice(0, paired ? 1 : undefined).map(bind)),
  );
  return { statistics, columns: [...columns, ...own], rest: 0, sets: sets[0], readsGroups };
}

/** The statistics as one, so that they share their resamples. */
export async function asOne({ statistics }: Measures): Promise<Statistic> {
  return statistics.length === 1 ? statistics[0] : (await import("@redeal/statistics")).together(statistics);
}
