import { byGroup, contrastsOf, groupsOfUnits, mapEvaluator, SHARED, strataSeparate } from "@redeal/compose";
import {
  portable,
  type Random,
  RedealError,
  type Sample,
  type Sampler,
  type Scheme,
  type Statistic,
  strataOf,
  type Table,
  unitCount,
} from "@redeal/core";
import { counting, designOf, eachRow, type Job, UnitPicker, unitsBetween } from "@redeal/core/engine";
import { ORIGIN } from "./origin.js";
import { GROUP } from "./tables.js";

/** This many resamples come first and leave the labels as they are, to measure the data by the same code. */
export const OBSERVED = 20;

/**
 * The ways to relabel two groups' units. The pooled rows are stacked twice, once to stand for each group, and each
 * unit has two versions there. A relabelling picks one version of every unit.
 */
export interface Relabelling {
  /** Version `v` of unit `u` is unit `v * count + u`. */
  readonly versions: Sample;
  /** The sets of picks that vary independently. */
  readonly strata: Int32Array;
  /** For each of those sets, the first version that it can pick, and the end of them. */
  readonly choices: readonly (readonly [number, number])[];
  /** Random picks, or without `random` those of the data, in an array that the next call overwrites. */
  pick(random?: Random): Int32Array;
}

/** The scheme's units among the pooled rows, the baseline's first. A pair's rows are `split` apart. */
function pooledUnits(job: Job, split: number, paired: boolean): Sample {
  const { scheme, table } = job;
  const sampler = job.scheme.fit(table, job.columns, job.statistic.model);
  const [{ sample }, { serial, generated }] = [sampler, designOf({ job, sampler })];
  if (serial || generated) {
    throw new RedealError(
      "UNSUPPORTED",
      `A permutation test exchanges independent rows or clusters, and the ${scheme.name} scheme has none. ` +
        "Use the p-value of compare.",
    );
  }
  if (!paired || sample.units) return sample;
  const bounds = counting(split + 1).map((u) => 2 * u);
  const rows = counting(table.n).map((i) => (i >> 1) + (i & 1) * split);
  return { table, rows, units: unitsBetween(bounds) };
}

/** Both versions of each unit, where `second(row, version)` tells whether a row stands for the second group. */
function versionsOf(units: Sample, table: Table, second: (row: number, version: number) => boolean): Sample {
  const count = unitCount(units);
  const [rows, bounds] = [new Int32Array(table.n), new Int32Array(2 * count + 1)];
  for (let version = 0, at = 0; version < 2; version++) {
    eachRow(units, (row, u) => {
      rows[at++] = second(row, version) ? row + units.table.n : row;
      bounds[version * count + u + 1] = at;
    });
  }
  return { table, rows, units: units.units && unitsBetween(bounds) };
}

/** Each unit swaps its two groups' rows, or not, by the toss of a coin. */
function swapping(units: Sample, table: Table, split: number): Relabelling {
  const count = unitCount(units);
  const [picks, coins] = [new Int32Array(count), new Float64Array(count)];
  return {
    versions: versionsOf(units, table, (row, version) => row >= split !== (version === 1)),
    strata: Int32Array.of(0, count),
    choices: [[0, 2 * count]],
    pick(random) {
      if (random) random.fill(coins);
      else coins.fill(0);
      for (let u = 0; u < count; u++) picks[u] = u + count * ((2 * coins[u]) | 0);
      return picks;
    },
  };
}

/** The units of each stratum are dealt to the groups again, as many to each as it had. */
function dealing(units: Sample, table: Table, sides: Int32Array): Relabelling {
  const count = sides.length;
  // Strata that only repeat the groups would leave nothing to exchange.
  const layers = strataSeparate(units, sides) ? Int32Array.of(0, count) : strataOf(units);
  const inBaseline = (start: number, end: number): number =>
    sides.subarray(start, end).filter((side) => side === 0).length;
  const quotas = layers.subarray(1).map((end, h) => inBaseline(layers[h], end));
  const first = inBaseline(0, count);
  const [picks, uniforms] = [new Int32Array(count), new Float64Array(count)];
  return {
    versions: versionsOf(units, table, (_row, version) => version === 1),
    strata: Int32Array.of(0, first, count),
    choices: [
      [0, count],
      [count, 2 * count],
    ],
    pick(random) {
      random?.fill(uniforms);
      for (let h = 0, a = 0, b = first; h < quotas.length; h++) {
        // Selection sampling: Knuth, The Art of Computer Programming, §3.4.2.
        for (let u = layers[h], end = layers[h + 1], left = quotas[h]; u < end; u++) {
          const taken = random ? Number(uniforms[u] * (end - u) < left) : 1 - sides[u];
          picks[b + (a - b) * taken] = u + count * (1 - taken);
          a += taken;
          b += 1 - taken;
          left -= taken;
        }
      }
      return picks;
    },
  };
}

/** The relabellings of `pooled`, whose first `split` rows are the baseline's. `table` stacks its table twice. */
function relabelling(pooled: Job, split: number, paired: boolean, table: Table): Relabelling {
  const units = pooledUnits(pooled, split, paired);
  const sides = groupsOfUnits(units, new Int32Array(pooled.table.n).fill(1, split));
  return sides.includes(SHARED) ? swapping(units, table, split) : dealing(units, table, sides);
}

/** The relabellings behind each sampler of {@link relabelScheme}. */
export const relabellings = new WeakMap<Sampler, Relabelling>();

/** The difference between the two copies of the pooled rows, which a relabelling deals the units to. @internal */
export function relabelledDifference(
  { statistic, scheme }: Pick<Job, "statistic" | "scheme">,
  names: readonly string[],
): Statistic {
  const groups = byGroup(GROUP, statistic);
  return portable<Statistic>(ORIGIN, "relabelledDifference", [{ statistic, scheme }, names], {
    name: statistic.name,
    weighs: true,
    prepare(table, { outer, ...context }) {
      const both = groups.prepare(table, { ...context, outer: outer && { ...outer, job: { ...outer.job, scheme } } });
      const mapped = contrastsOf(both, names, "difference");
      return mapEvaluator(both, { ...mapped, terms: mapped.terms.map(({ derived, ...term }) => term) });
    },
  });
}

/** Relabelling as a scheme, so that core evaluates the statistic and its standard errors. @internal */
export function relabelScheme(pooled: Job, split: number, paired: boolean): Scheme {
  return portable(ORIGIN, "relabelScheme", [pooled, split, paired], {
    name: pooled.scheme.name,
    fit(table) {
      const labels = relabelling(pooled, split, paired, table);
      const picker = new UnitPicker();
      const sampler: Sampler = {
        sample: new UnitPicker().pick(labels.versions, labels.pick(), labels.strata),
        draw: (random: Random, index: number) =>
          picker.pick(labels.versions, labels.pick(index < OBSERVED ? undefined : random), labels.strata),
      };
      relabellings.set(sampler, labels);
      return sampler;
    },
  });
}
