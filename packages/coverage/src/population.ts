import {
  type Column,
  checkInteger,
  checkOptions,
  type Data,
  LIMITS,
  portable,
  Random,
  RedealError,
  type Seed,
  show,
  type Table,
} from "@redeal/core";
import { cellsOf, chooseSeed, keyOf, readColumns, sourceOf } from "@redeal/core/engine";
import type { Fact } from "./facts.js";
import type { Law } from "./laws.js";
import { ORIGIN } from "./origin.js";

/** Where the samples of a study come from. */
export interface Population {
  /** What a study's rows call it. */
  readonly name: string;
  /** Columns that describe the design, such as cluster ids. A statistic reads them only if it names them. */
  readonly design?: readonly string[];
  /** A new sample of `n` rows, or of `n` clusters. It depends on nothing but `random`. */
  draw(n: number, random: Random): Table;
  /** @internal The law of each column that has a known one. */
  readonly laws?: ReadonlyMap<string, Law>;
  /** @internal Parameters whose value is known exactly. */
  readonly facts?: readonly Fact[];
}

/** Makes a sample of `n` rows or clusters, in any shape that `bootstrap` takes, using only `random`. */
export type SampleGenerator = (n: number, random: Random) => Data;

/** The options of {@link fromGenerator}. */
export interface GeneratorOptions {
  /** Default: the function's name. */
  readonly name?: string;
  /** Columns that describe the design, such as cluster ids. */
  readonly design?: readonly string[];
}

/** A table of the given columns, which are not copied. */
export function tableOf(n: number, columns: Readonly<Record<string, Column>>): Table {
  return { n, columns: new Map(Object.entries(columns)) };
}

/** A population from your own function. To run on workers, the function must be marked `portable`. */
export function fromGenerator(generate: SampleGenerator, options: GeneratorOptions = {}): Population {
  checkOptions("fromGenerator", options, ["name", "design"]);
  if (typeof generate !== "function") {
    throw new RedealError("INVALID_POPULATION", `The generator is ${show(generate)}. Pass (n, random) => data.`);
  }
  const { name = generate.name || "generator", design } = options;
  return portable(ORIGIN, "fromGenerator", [generate, { name, design }], {
    name,
    design,
    draw(n, random) {
      const source = sourceOf(generate(n, random));
      const { table } = readColumns(source, source.names);
      if (table.n >= n) return table;
      throw new RedealError(
        "INVALID_POPULATION",
        `${show(name)} was asked for ${n} rows and gave ${table.n}. It must honour n, its first argument, since ` +
          "the truth is found from larger samples.",
      );
    },
  });
}

/** A sample as an object of columns. */
export type Columns = Record<string, Float64Array | string[]>;

/** A copy of a table, as a user would hold it. */
export function toColumns(table: Table): Columns {
  const plain = (column: Column): Float64Array | string[] => cellsOf(column).slice();
  return Object.fromEntries([...table.columns].map(([name, column]) => [name, plain(column)]));
}

/** One sample from a population. */
export function sampleFrom(population: Population, n: number, seed?: Seed): Columns {
  if (typeof population?.draw !== "function") {
    throw new RedealError(
      "INVALID_POPULATION",
      `Cannot sample ${show(population)}. Pass one such as populations.normal().`,
    );
  }
  return toColumns(population.draw(checkInteger("n", n, 2, LIMITS.rows), new Random(keyOf(chooseSeed(seed)))));
}
