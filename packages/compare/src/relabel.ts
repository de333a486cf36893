import { groupsOfUnits, SHARED, strataSeparate } from "@redeal/compose";
import { portable, type Random, type Sample, type Scheme, strataOf, type Table, unitCount } from "@redeal/core";
import { counting, eachRow, gather, type Job, sortByLabel, UnitPicker, unitsBetween } from "@redeal/core/engine";
import { Arrangements, OBSERVED } from "./arrangements.js";
import { ORIGIN } from "./origin.js";
import { exchangeable, type Permuter } from "./permuted.js";

/**
 * The ways to relabel units. The pooled rows may be stacked, once to stand for each group, and each unit then has a version in
 * each copy. A relabelling picks one version of every unit.
 */
export interface Relabelling extends Pick<Permuter, "listed"> {
  /** Version `v` of unit `u` is unit `v * count + u`. */
  readonly versions: Sample;
  /** The sets of picks that vary independently: the groups, unless units are swapped. */
  readonly strata: Int32Array;
  /** For each of those sets, the first version that it can pick, and the end of them. */
  readonly choices: readonly (readonly [number, number])[];
  /** Whether some unit of the scheme holds rows of several groups. */
  readonly linked: boolean;
  /** The picks of resample `index`, each counted from its set's first choice, in an array that the next call overwrites. */
  pick(index: number, random?: Random): Int32Array;
}

/** What a relabelling is made from. @internal */
export interface Pooled {
  /** Its table holds the groups' rows, one group after another. */
  readonly job: Job;
  /** The rows in each group. */
  readonly sizes: readonly number[];
  readonly paired: boolean;
  /** With no more arrangements than this, all are listed. */
  readonly resamples: number;
  /** Set if units that hold both of two copies' rows swap them whole, and stay units. So does every unit of a lone group. */
  readonly swaps?: boolean;
}

/** The scheme's units among the pooled rows. The rows of a pair lie a group's length apart. */
function pooledUnits({ job, sizes, paired }: Pooled): Sample {
  const [sample, { table }, k] = [exchangeable(job), job, sizes.length];
  if (!paired || sample.units) return sample;
  const rows = counting(table.n).map((i) => Math.floor(i / k) + (i % k) * sizes[0]);
  return { table, rows, units: unitsBetween(counting(sizes[0] + 1).map((u) => k * u)) };
}

/** A version of each unit for each copy of the rows in `table`, where `copyOf` tells which copy a row is read from. */
function versionsOf(units: Sample, table: Table, copyOf: (row: number, version: number) => number): Sample {
  const [count, copies] = [unitCount(units), table.n / units.table.n];
  const [rows, bounds] = [new Int32Array(table.n), new Int32Array(copies * count + 1)];
  for (let version = 0, at = 0; version < copies; version++) {
    eachRow(units, (row, u) => {
      rows[at++] = row + units.table.n * copyOf(row, version);
      bounds[version * count + u + 1] = at;
    });
  }
  // An empty unit ends where it starts.
  for (let u = 1; u < bounds.length; u++) bounds[u] ||= bounds[u - 1];
  return { table, rows, units: units.units && unitsBetween(bounds) };
}

/** Each unit swaps its rows for those of the other copy, or not, by the toss of a coin. */
function swapping(units: Sample, table: Table, { sizes, resamples }: Pooled): Relabelling {
  const count = unitCount(units);
  const [picks, coins] = [new Int32Array(count), new Float64Array(count)];
  const listed = 2 ** count <= resamples ? 2 ** count : undefined;
  return {
    versions: versionsOf(units, table, (row, version) => Number(row >= sizes[0]) ^ version),
    strata: Int32Array.of(0, count),
    choices: [[0, 2 * count]],
    linked: true,
    listed,
    pick(index, random) {
      if (index < OBSERVED) coins.fill(0);
      else if (listed) for (let u = 0; u < count; u++) coins[u] = (((index - OBSERVED) >> u) & 1) / 2;
      else random?.fill(coins);
      for (let u = 0; u < count; u++) picks[u] = u + count * ((2 * coins[u]) | 0);
      return picks;
    },
  };
}

/** The units of each layer are dealt to the groups again, as many to each as it had. */
function dealing(
  units: Sample,
  table: Table,
  owners: Int32Array,
  layers: Int32Array,
  { sizes, resamples }: Pooled,
): Omit<Relabelling, "linked"> {
  const count = owners.length;
  const arrangements = new Arrangements(owners, layers, resamples);
  const { rows: positions, bounds } = sortByLabel({ codes: arrangements.labels, levels: sizes });
  const step = table.n > units.table.n ? count : 0;
  const picks = new Int32Array(count);
  return {
    versions: versionsOf(units, table, (_row, version) => version),
    strata: bounds,
    choices: sizes.map((_, g) => [g * step, g * step + count]),
    listed: arrangements.listed,
    pick(index, random) {
      const order = arrangements.at(index, random);
      return layers.length === 2 ? order : gather(order, positions, picks);
    },
  };
}

/** Each unit cut into `k`, one for its rows in each group, even if it has none. */
function cellsOf(units: Sample, groups: Int32Array, k: number): Sample {
  const codes = new Int32Array(groups.length);
  eachRow(units, (row, unit) => {
    codes[row] = unit * k + groups[row];
  });
  const { rows, bounds } = sortByLabel({ codes, levels: { length: unitCount(units) * k } });
  return { table: units.table, rows, units: unitsBetween(bounds) };
}

/** The relabellings of some pooled groups, on their table or on a stack of copies of it. */
function relabelling(pooled: Pooled, table: Table): Relabelling {
  const [units, { sizes, swaps }] = [pooledUnits(pooled), pooled];
  const [groups, k] = [new Int32Array(units.table.n), sizes.length];
  for (let g = 0, at = 0; g < k; at += sizes[g++]) groups.fill(g, at, at + sizes[g]);
  const owners = groupsOfUnits(units, groups);
  if (k > 1 && !owners.includes(SHARED)) {
    // Strata that only repeat the groups would leave nothing to exchange.
    const layers = strataSeparate(units, owners) ? Int32Array.of(0, owners.length) : strataOf(units);
    return { ...dealing(units, table, owners, layers, pooled), linked: false };
  }
  if (swaps) return swapping(units, table, pooled);
  const [labels, layers] = [
    counting(k * owners.length).map((i) => i % k),
    counting(owners.length + 1).map((u) => k * u),
  ];
  return { ...dealing(cellsOf(units, groups, k), table, labels, layers, pooled), linked: true };
}

/** The sampler of {@link relabelScheme}. */
export interface Relabeller extends Permuter {
  readonly labels: Relabelling;
}

/** Relabelling as a scheme, so that core evaluates the statistic and its standard errors. @internal */
export function relabelScheme(pooled: Pooled): Scheme {
  return portable(ORIGIN, "relabelScheme", [pooled], {
    name: pooled.job.scheme.name,
    fit(table): Relabeller {
      const labels = relabelling(pooled, table);
      const { versions, strata, choices, listed } = labels;
      const sampler = (): ((random: Random | undefined, index: number) => Sample) => {
        const [picker, picked] = [new UnitPicker(), new Int32Array(strata[strata.length - 1])];
        return (random, index) => {
          const picks = labels.pick(index, random);
          for (let h = 0, i = 0; h < choices.length; h++)
            for (let end = strata[h + 1], first = choices[h][0]; i < end; i++) picked[i] = first + picks[i];
          return picker.pick(versions, picked, strata);
        };
      };
      return { labels, listed, sample: sampler()(undefined, 0), draw: sampler() };
    },
  });
}
