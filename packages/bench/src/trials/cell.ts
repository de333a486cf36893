/** What a cell is, and how a table's rows become cells. */
import { type Interval, percentile } from "redeal";
import { type Columns, mapColumns, type Population, rowCount } from "./populations.js";
import { Source } from "./random.js";
import type { Bounds } from "./textbook/basics.js";

export interface RunOptions {
  readonly resamples: number;
  readonly seed: number | string;
  /** Left out for the default. */
  readonly interval?: Interval;
}

/** One term's interval. */
export interface Outcome {
  readonly estimate: number;
  readonly lower: number;
  readonly upper: number;
  readonly method: string;
  /** The codes of the diagnostics that concern the term. */
  readonly codes: readonly string[];
}

export type Textbook = (data: Columns) => Bounds;

export interface Job {
  run(data: Columns, options: RunOptions): Outcome | Promise<Outcome>;
  readonly textbook?: Textbook;
}

export interface Marks {
  /** Why no method can reach 91%. */
  readonly hard?: string;
  /** Why an honest interval must cover far more than 95%. */
  readonly conservative?: string;
}

/** The classic cells are those of the coverage table, and are in neither half. */
export type Half = "tune" | "held" | "classic";

export interface Cell extends Job, Marks {
  readonly id: string;
  readonly family: string;
  readonly half: Half;
  sample(trial: number): Columns;
  truth(): Promise<number>;
}

/** A cell for each size. A truth that is left out is computed from the population. */
export type Entry = readonly [
  name: string,
  population: Population,
  job: Job,
  sizes: readonly number[],
  truth?: number,
  marks?: Marks,
];

/** Its error is a twentieth of the standard error at 1,000 rows, which moves coverage by 0.03 points. */
const LARGE = 400_000;

function largeSample(population: Population, label: string): Columns {
  const whole = population.whole?.();
  if (whole === undefined) {
    const rowsPerUnit = rowCount(population.draw(new Source(label), 200)) / 200;
    return population.draw(new Source(label), Math.round(LARGE / rowsPerUnit));
  }
  // Many copies, so that divisors of n - 1 and interpolated quantiles give the population's own value.
  const length = rowCount(whole) * Math.ceil(50_000 / rowCount(whole));
  return mapColumns(whole, (column) => new Float64Array(length).map((_, i) => column[i % column.length]));
}

async function computeTruth(population: Population, job: Job, label: string): Promise<number> {
  const options = { resamples: 9, seed: 1, interval: percentile() };
  return (await job.run(largeSample(population, label), options)).estimate;
}

/** Cells go to the two halves in turn, in declared order. Add new ones at the end, so that none changes half. */
export function family(name: string, entries: readonly Entry[]): Cell[] {
  const cells = entries.flatMap(([label, population, job, sizes, exact, marks]) => {
    let known = exact === undefined ? undefined : Promise.resolve(exact);
    const truth = (): Promise<number> => {
      known ??= computeTruth(population, job, `${name}/${label}`);
      return known;
    };
    return sizes.map((n) => {
      const id = `${name}/${label}-${n}`;
      const sample = (trial: number): Columns => population.draw(new Source(`${id}#${trial}`), n);
      return { ...job, ...marks, id, family: name, sample, truth };
    });
  });
  return cells.map((cell, i) => ({ ...cell, half: i % 2 === 0 ? "tune" : "held" }));
}
