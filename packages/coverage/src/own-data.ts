import {
  type Column,
  checkOptions,
  type Data,
  labelsOf,
  type Missing,
  portable,
  type Random,
  type Sample,
  type Scheme,
  type Statistic,
  strataOf,
  type Table,
  unitCount,
} from "@redeal/core";
import { designOf, type Job, jobOf, keyOf, sourceOf, takeRows } from "@redeal/core/engine";
import { ORIGIN } from "./origin.js";
import type { Population } from "./population.js";

/** The options of {@link fromData}. */
export interface DataOptions {
  /** Default: `"data"`. */
  readonly name?: string;
  /** What the data's independent units are. Default: the study's scheme says. */
  readonly scheme?: Scheme;
  /** Default: `"error"`. Only the columns that are used count. */
  readonly missing?: Missing;
}

/** Your data as a population. What is drawn from it depends on the statistic and the scheme of the study. */
export interface DataPopulation {
  /** What a study's rows call it. */
  readonly name: string;
  /** @internal */
  bind(statistic: Statistic, scheme: Scheme, weight?: string): Finite;
}

/** A population that can be seen whole. @internal */
export interface Finite extends Population {
  readonly whole: Table;
  /** The n of the data itself. */
  readonly size: number;
  /** Rows left out for a missing value. */
  readonly dropped: number;
}

/** How many of `n` units each stratum gives: its share, by cumulative rounding, and at least one. */
function allocate(strata: Int32Array, n: number): number[] {
  const upTo = (h: number): number => Math.round((n * strata[h]) / strata[strata.length - 1]);
  return Array.from(strata.subarray(1), (_, h) => Math.max(1, upTo(h + 1) - upTo(h)));
}

/** Draws whole units. The columns that tell them apart get new ids, so that a cluster drawn twice counts as two. */
function byUnits(sample: Sample, design: readonly string[]): Population["draw"] {
  const { table, rows, units } = sample;
  const strata = strataOf(sample);
  const rowAt = (position: number): number => (rows ? rows[position] : position);
  const ids = design.filter((name) => {
    const { codes } = labelsOf(table, name);
    const codeOf = (unit: number): number => codes[rowAt(units ? units.starts[unit] : unit)];
    return strata.some((end, h) => h > 0 && codeOf(strata[h - 1]) !== codeOf(end - 1));
  });
  return (n, random) => {
    const [picked, labels]: number[][] = [[], []];
    let label = 0;
    for (const [h, count] of allocate(strata, n).entries()) {
      for (let k = 0; k < count; k++, label++) {
        const unit = strata[h] + random.integer(strata[h + 1] - strata[h]);
        for (let i = units ? units.starts[unit] : unit, end = units ? units.ends[unit] : unit + 1; i < end; i++) {
          picked.push(rowAt(i));
          labels.push(label);
        }
      }
    }
    const drawn = takeRows(table, Int32Array.from(picked));
    const fresh = ids.map((name): [string, Column] => [name, Float64Array.from(labels)]);
    return { n: drawn.n, columns: new Map([...drawn.columns, ...fresh]) };
  };
}

/** Joins stretches of a series, each as long as the scheme's units, wrapping round so that all rows are as likely. */
function byStretches({ table, units }: Sample): Population["draw"] {
  const length = units ? units.ends[0] - units.starts[0] : 1;
  return (n: number, random: Random) => {
    const rows = new Int32Array(n);
    for (let i = 0; i < n; i++) rows[i] = i % length === 0 ? random.integer(table.n) : (rows[i - 1] + 1) % table.n;
    return { ...takeRows(table, rows), origins: undefined };
  };
}

function finite(name: string, job: Job, dropped: number): Finite {
  const { scheme, table, columns, statistic } = job;
  const sampler = scheme.fit(table, columns, statistic.model);
  const [{ sample }, { serial }] = [sampler, designOf({ job, sampler })];
  return {
    name,
    design: scheme.columns,
    whole: table,
    size: serial ? table.n : unitCount(sample),
    dropped,
    draw: serial ? byStretches(sample) : byUnits(sample, scheme.columns ?? []),
  };
}

/**
 * Your own data as the population: can an interval be trusted on data like this? Samples are drawn from it with
 * replacement: by whole clusters under a cluster scheme, within strata, and in stretches under a block scheme.
 *
 * @remarks The data has no tail beyond its own extremes, so this flatters every method on a small sample of a heavy tail.
 */
export function fromData(data: Data, options: DataOptions = {}): DataPopulation {
  checkOptions("fromData", options, ["name", "scheme", "missing"]);
  const { name = "data", missing } = options;
  const source = sourceOf(data);
  // As plain columns, which can be sent to workers whatever shape the data came in.
  const columns = new Map(source.names.map((column) => [column, source.cells(column)]));
  return portable(ORIGIN, "fromData", [columns, options], {
    name,
    bind(statistic, studied, weight) {
      const scheme = options.scheme ?? studied;
      const others = [...(studied.columns ?? []), ...(weight === undefined ? [] : [weight])];
      const reader: Statistic = {
        ...statistic,
        columns(available) {
          const free = available.filter((column) => !others.includes(column));
          return [...(statistic.columns?.(free) ?? free), ...others];
        },
      };
      const { job, dropped } = jobOf(columns, reader, { scheme, missing }, keyOf(0));
      const read = job.columns.slice(0, job.columns.length - others.length);
      return finite(name, { ...job, columns: read }, dropped);
    },
  });
}
