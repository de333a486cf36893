import {
  isRedealError,
  numbersOf,
  type RedealError,
  type Sample,
  type Sampler,
  type Scheme,
  type Statistic,
  show,
  strataOf,
  type Table,
  unitCount,
  withColumn,
} from "@redeal/core";
import { concatenated, counting, gather, unitLabel, unitsBetween } from "@redeal/core/engine";
import { type Asked, attempt, type Division, divide } from "./division.js";
import { hasDomains } from "./domain.js";
import { startsOf } from "./join.js";
import { type Group, partOf, type Split, tableAt } from "./split.js";

/** How a sampler treats the groups of a column. */
export interface Grouping extends Division {
  readonly column: string;
  /** The columns that each group's scheme was fitted for. */
  readonly columns: readonly string[];
  /** If they are drawn apart: each group's own sampler, or why it has none. */
  readonly samplers?: readonly (Sampler | RedealError)[];
  /** Whether each group is drawn by its own sampler. */
  readonly apart: boolean;
}

/** What {@link within} found, for the statistic that asked for it. */
export const groupings = new WeakMap<Sampler, Grouping>();

/** The groups' samples as one of the whole table. No unit or stratum holds rows of two. */
function concatenate(samples: readonly Sample[], groups: readonly Group[], table: Table): Sample {
  const rows = (): Int32Array[] =>
    samples.map((own, g) => (own.rows ? gather(groups[g].rows, own.rows, own.rows.slice()) : groups[g].rows));
  const positions = startsOf(samples.map((own, g) => own.rows?.length ?? groups[g].table.n));
  const firstUnits = startsOf(samples.map(unitCount));
  const inOrder = samples.every((own, g) => !own.rows && groups[g].first === positions[g]);
  const units = samples.some((own) => own.units)
    ? samples.map((own) => own.units ?? unitsBetween(counting(unitCount(own) + 1)))
    : undefined;
  const weights = samples.some((own) => own.weights)
    ? samples.map((own) => own.weights ?? new Float64Array(unitCount(own)).fill(1))
    : undefined;
  return {
    table,
    rows: inOrder ? undefined : concatenated(rows(), Int32Array),
    units: units && {
      starts: concatenated(
        units.map(({ starts }) => starts),
        Int32Array,
        positions,
      ),
      ends: concatenated(
        units.map(({ ends }) => ends),
        Int32Array,
        positions,
      ),
    },
    strata: concatenated(
      samples.map((own, g) => strataOf(own).subarray(Math.min(g, 1))),
      Int32Array,
      firstUnits,
    ),
    weights: weights && concatenated(weights, Float64Array),
  };
}

/** The whole table, with the columns that the groups' schemes have generated. */
function withGenerated(table: Table, groups: readonly Group[], drawn: readonly Sample[]): Table {
  let whole = table;
  for (const [g, { rows, table: own }] of groups.entries()) {
    for (const [name, column] of drawn[g].table === own ? [] : drawn[g].table.columns) {
      if (column === own.columns.get(name)) continue;
      if (whole.columns.get(name) === table.columns.get(name))
        whole = withColumn(whole, name, numbersOf(table, name).slice());
      const [from, to] = [numbersOf(drawn[g].table, name), numbersOf(whole, name)];
      for (let i = 0; i < rows.length; i++) to[rows[i]] = from[i];
    }
  }
  return whole;
}

function drawsOf({ sample, pool }: Sampler): readonly number[] {
  const strata = strataOf(sample);
  return pool?.draws ?? Array.from(strata.subarray(1), (end, h) => end - strata[h]);
}

/** What every one of some plugins settled alike. */
export function sharedDetails(parts: readonly Pick<Sampler, "details">[]): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(parts[0].details ?? {}).filter(([key, value]) =>
      parts.every(({ details }) => details?.[key] === value),
    ),
  );
}

/** The groups' samplers as one of the whole table. */
function joinSamplers(each: readonly Sampler[], split: Split, table: Table): Sampler {
  const { groups } = split;
  const sample = concatenate(
    each.map((own) => own.sample),
    groups,
    table,
  );
  const firstUnits = startsOf(each.map((own) => unitCount(own.sample)));
  const draw: Sampler["draw"] = (random, replicate) => {
    const drawn = each.map((own) => own.draw?.(random, replicate) ?? own.sample);
    const joined = concatenate(drawn, groups, withGenerated(table, groups, drawn));
    // Units that have not moved keep their identity, by which their totals are remembered.
    const still = drawn.every(({ rows, units }, g) => rows === each[g].sample.rows && units === each[g].sample.units);
    return still ? { ...sample, table: joined.table, weights: joined.weights } : joined;
  };
  const refit = (resample: Sample): Sampler => {
    const again = {
      ...split,
      groups: groups.map((group) => ({ ...group, table: tableAt(resample.table, group.rows) })),
    };
    const refitted = each
      .map((_, g) => partOf(resample, again, g))
      .map((part, g) => each[g].refit?.(part) ?? { sample: part });
    return joinSamplers(refitted, again, resample.table);
  };
  return {
    sample,
    pool: each.some((own) => own.pool)
      ? {
          sample: concatenate(
            each.map((own) => (own.pool ?? own).sample),
            groups,
            table,
          ),
          draws: each.flatMap(drawsOf),
        }
      : undefined,
    draw: each.some((own) => own.draw) ? draw : undefined,
    refit: each.some((own) => own.refit) ? refit : undefined,
    kind: each.find((own) => own.kind)?.kind,
    intervals: each.find((own) => own.intervals)?.intervals,
    label(unit) {
      const g = firstUnits.findIndex((first) => first > unit) - 1;
      return [unitLabel(each[g], unit - firstUnits[g]), ` in ${show(groups[g].name)}`];
    },
    details: sharedDetails(each),
    diagnostics: each.flatMap(({ diagnostics }) => diagnostics ?? []),
  };
}

/** A scheme within each group of a column, unless the groups are domains of one design, which is then drawn whole. */
function within(scheme: Scheme, asked: Asked): Scheme {
  const { column, statistics } = asked;
  const inner = statistics[0].within?.(scheme) ?? scheme;
  return {
    ...scheme,
    fit(table, all, model) {
      const columns = all.filter((name) => name !== column);
      const division = divide(scheme, table, asked, columns, model);
      const { groups, whole, across, separate } = division;
      // A scheme that draws in its own way, and already keeps the groups apart, is left to do so.
      const apart = !across && !(separate && whole?.draw);
      const samplers = apart
        ? groups.map((group) => attempt(group, () => inner.fit(group.table, columns, model)))
        : undefined;
      const each = samplers?.map((own, g) => (isRedealError(own) ? { sample: { table: groups[g].table } } : own));
      const together = (): Sampler => (inner === scheme && whole ? whole : inner.fit(table, columns, model));
      const fitted = each ? joinSamplers(each, division, table) : together();
      const sampler = {
        ...fitted,
        details: { ...fitted.details, resampled: across ? "across groups" : "within groups" },
      };
      groupings.set(sampler, { ...division, column, columns, samplers, apart });
      return sampler;
    },
  };
}

const askers = new WeakMap<NonNullable<Statistic["within"]>, Asked>();

/** The `within` of a statistic of groups. */
export function askerFor(asked: Asked): Statistic["within"] {
  const asker = (scheme: Scheme): Scheme => within(scheme, asked);
  askers.set(asker, asked);
  return asker;
}

/** The `within` of several statistics, if all ask for the same groups. Fixed sizes would hide from any other how those vary. */
export function askerOfAll(parts: readonly Statistic[]): Statistic["within"] {
  if (parts.every((part) => part.within === parts[0].within)) return parts[0].within;
  const asks = parts.flatMap((part) => (part.within && askers.get(part.within)) ?? []);
  const statistics = asks.flatMap((asked) => asked.statistics);
  const alike = asks.length === parts.length && asks.every(({ column }) => column === asks[0].column);
  return alike && !statistics.some((each) => each.within) ? askerFor({ ...asks[0], statistics }) : undefined;
}

/** Whether a sampler draws the groups that its statistic asked for as domains of one design. @internal */
export function drawsDomains(sampler: Sampler): boolean {
  const grouping = groupings.get(sampler);
  return Boolean(grouping?.across && hasDomains(sampler));
}
