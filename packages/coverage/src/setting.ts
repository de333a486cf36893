import {
  columnOf,
  isRedealError,
  type RedealError,
  type Sample,
  type Scheme,
  type Statistic,
  type Steps,
  type Table,
} from "@redeal/core";
import { type Job, type Key, Resampler, weighted } from "@redeal/core/engine";
import type { DataPopulation, Finite } from "./own-data.js";
import type { Population } from "./population.js";

/** What is studied, as it travels to workers. @internal */
export interface Subject {
  readonly population: Population | DataPopulation;
  readonly statistic: Statistic;
  readonly scheme: Scheme;
  /** The column of sampling weights. */
  readonly weight?: string;
}

/** Mistakes in the study itself. Any other error of redeal's is what a user would get for that sample. */
const MISTAKE = /^(INVALID_(OPTION|PLUGIN|STATISTIC|POPULATION)|ASYNC_|TOO_LARGE|UNKNOWN_COLUMN|COLUMN_REQUIRED)/;

/** Returns an error that means "no interval for this sample", and throws any other. */
export function refusal(error: unknown): RedealError {
  if (isRedealError(error) && !MISTAKE.test(error.code)) return error;
  throw error;
}

/** A statistic and a scheme, ready for the samples of a population. */
export class Setting {
  readonly population: Population | Finite;
  #columns: readonly string[] | undefined;

  constructor(readonly subject: Subject) {
    const { population, statistic, scheme } = subject;
    this.population = "bind" in population ? population.bind(statistic, scheme, subject.weight) : population;
  }

  /** The job that `bootstrap` would make of a sample. */
  job(table: Table, key: Key): Job {
    const { statistic, scheme, weight } = this.subject;
    if (this.#columns === undefined) {
      const design = [...(scheme.columns ?? []), ...(this.population.design ?? [])];
      const available = [...table.columns.keys()].filter((name) => name !== weight && !design.includes(name));
      const columns = statistic.columns?.(available) ?? available;
      for (const name of [...columns, ...(scheme.columns ?? [])]) columnOf(table, name);
      this.#columns = columns;
    }
    return {
      statistic,
      scheme,
      table: weight === undefined ? table : weighted(table, weight),
      columns: this.#columns,
      key,
    };
  }

  /** The named terms on a sample; NaN where the statistic has no value for it. */
  *values(sample: Sample, names: readonly string[], key: Key): Steps<number[]> {
    try {
      const resampler = Resampler.open(this.job(sample.table, key));
      const values = yield* resampler.evaluate({ ...sample, table: resampler.job.table });
      const byName = new Map(resampler.evaluator.terms.map(({ name }, index) => [name, values[index]]));
      return names.map((name) => byName.get(name) ?? Number.NaN);
    } catch (error) {
      // These samples are far larger or wilder than the study's, and a statistic need not take them.
      if (isRedealError(error)) refusal(error);
      return names.map(() => Number.NaN);
    }
  }
}
