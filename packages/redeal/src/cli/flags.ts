import type { Alternative, Missing, Seed } from "@redeal/core";
import type { ReadOptions } from "@redeal/io";
import type { Format } from "@redeal/report";
import { type Command, Option } from "commander";
import { usage } from "./exit.js";
import { numberOrText, toList, toNumber, toNumbers, toSpecs } from "./values.js";

/** The flags of every command, as parsed. One that was not given is undefined: the defaults are the library's. */
export interface Flags extends Omit<ReadOptions, "columns" | "rest" | "format"> {
  stat?: string[];
  column?: string[];
  categorical?: string[];
  positive?: string;
  baseline?: string;
  interval?: string[];
  level?: number;
  alternative?: Alternative;
  simultaneous?: true;
  resamples?: number;
  precision?: number;
  seed?: Seed;
  scheme?: string[];
  weight?: string;
  cluster?: string;
  strata?: string;
  nested?: true;
  block?: number | "auto";
  blockType?: string;
  missing?: Missing;
  inputFormat?: ReadOptions["format"];
  workers?: number;
  redis?: string;
  queue?: string;
  format?: Format;
  plot?: string;
  plotKind?: string;
  plotTerm?: string;
  checks?: true;
  report?: string;
}

/** A flag with one value. A second would silently replace the first, so it is refused. */
export function single(flags: string, help: string, parse: (text: string) => unknown = String): Option {
  const option = new Option(flags, help);
  return option.argParser((text, earlier) => {
    if (earlier !== undefined) throw usage(`${option.long} was given twice, and takes one value.`);
    return parse(text);
  });
}

/** A flag that may be repeated. */
export function several(flags: string, help: string, parse: (text: string) => unknown[] = toList): Option {
  return new Option(flags, help).argParser((text, earlier?: unknown[]) => [...(earlier ?? []), ...parse(text)]);
}

/** Adds flags under a heading of the help. */
export function addGroup(command: Command, heading: string, options: readonly Option[]): void {
  for (const option of options) command.addOption(option.helpGroup(`${heading}:`));
}

/** `--seed`. */
export const seedFlag = (otherwise = "drawn, and reported"): Option =>
  single(
    "--seed <seed>",
    `a number or text; the same seed gives the same result (default: ${otherwise})`,
    numberOrText,
  );

/** `--categorical`. */
export const categoricalFlag = (): Option =>
  several("--categorical <columns>", "columns to read as categories, although they hold numbers");

/** What to compute, and on which columns. */
export const statisticFlags = (): Option[] => [
  several("--stat <names>", "one or more statistics from the list below, or modules (default: mean)", toSpecs),
  several("--column <name>", "a column to read; repeat it for more (default: the only one of numbers)", (name) => [
    name,
  ]),
  single("--positive <label>", "the class that counts as positive (default: 1, true or yes)"),
  categoricalFlag(),
];

/** Which model to fit. */
export const modelFlags = (): Option[] => [
  single("--target <column>", "the column to predict"),
  several("--predictors <columns>", "the columns to predict it from (default: all the others)"),
  single("--formula <formula>", "both, as R writes them: 'log(y) ~ a * b + poly(x, 2)'"),
  several("--reference <column=level>", "the level to set the others against; repeatable", (pair) => [pair]),
  several("--model <names>", "a model from the list below, or a module (default: ols)", toSpecs),
  several("--absorb <columns>", "fixed effects: columns whose levels are controlled for, and get no term"),
  new Option("--standardize", "give each predictor mean 0 and standard deviation 1"),
  several("--marginal <columns>", "also give the average effect of these columns on the prediction"),
];

/** Which interval to make. A `study` sweeps over resamples. */
export const intervalFlags = (study: boolean): Option[] => [
  several("--interval <name>", "a method from the list below, or a module (default: chosen to cover)", toSpecs),
  single("--level <share>", "the confidence level (default: 0.95)", toNumber),
  single("--alternative <side>", "two-sided (default), less (an upper bound) or greater (a lower bound)"),
  ...(study
    ? [several("--resamples <counts>", "resamples in each trial (default: 999)", toNumbers)]
    : [
        new Option("--simultaneous", "widen the intervals, so that they all hold at once"),
        single("--resamples <count>", "how many resamples to draw (default: 9999)", toNumber),
        single("--precision <share>", "resample until each end is good to this share of the width", toNumber),
      ]),
  seedFlag(),
];

/** How rows were sampled, and how they depend on each other. */
export const designFlags = (): Option[] => [
  single("--weight <column>", "sampling weights: how much of the population each row stands for"),
  single("--cluster <column>", "resample whole clusters, such as users or topics"),
  single("--strata <column>", "resample within each stratum"),
  new Option("--nested", "cluster ids start again in each stratum"),
  single("--block <length>", "resample a time series in blocks of this many rows, or auto", (text) =>
    text === "auto" ? text : toNumber(text),
  ),
  single("--block-type <type>", "circular (default), moving or stationary"),
  several("--scheme <name>", "a scheme from the list below, or a module (default: what the flags above say)", toSpecs),
];

/** How to read a file. */
export const inputFlags = (): Option[] => [
  single("--path <keys>", "where the records are in JSON, such as results.rows"),
  several("--explode <field>", "a list in JSON: make a row of each item; repeatable", (name) => [name]),
  several("--where <condition>", "keep rows with 'a=b', or !=, <, >, <=, >=; repeatable, and all must hold", (text) => [
    text,
  ]),
  single("--map <pairs>", "the numbers or classes that texts stand for, such as C=1,I=0"),
  single("--missing <rule>", "error (default), or drop the rows that lack a value"),
  several("--na <text>", "a text that means missing, in place of the usual ones; repeatable", (text) => [text]),
  single("--input-format <format>", "csv, tsv, json, jsonl, parquet, arrow or xlsx (default: detected)"),
  single("--delimiter <character>", "one character, tab, space or none (default: detected)"),
  new Option("--quotes", "quotes enclose cells, even what look like several rows"),
  new Option("--no-quotes", "quotes are ordinary text"),
  single("--decimal <mark>", "point or comma (default: detected)"),
  single("--skip <lines>", "lines to pass over at the top", toNumber),
  new Option("--header", "the first row holds names (default: detected)"),
  new Option("--no-header", "it does not: the columns are column1, column2 and so on"),
  new Option("--units", "the row under the header holds units"),
  single("--totals <rule>", "drop or keep the rows that look like totals or notes"),
  single("--spellings <rule>", "merge labels such as Rome, rome and Rome., or keep them apart"),
  single("--sheet <name>", "a workbook's sheet, by name or by position from 1"),
  single("--encoding <name>", "such as windows-1252 or utf-16le (default: utf-8, or what a byte-order mark says)"),
];

/** `--workers`. */
export const workersFlag = (otherwise = "all cores, if the job is long enough"): Option =>
  single("--workers <count>", `threads to run on (default: ${otherwise})`, toNumber);

/** `--redis`. */
export const redisFlag = (help: string): Option => single("--redis <url>", help);

/** `--queue`. */
export const queueFlag = (): Option => single("--queue <name>", "the queue in Redis (default: redeal)");

/** Where to run. */
export const executorFlags = (): Option[] => [
  workersFlag(),
  redisFlag("run on the machines that serve this Redis with redeal worker"),
  queueFlag(),
];

/** What to write. */
export const outputFlags = (): Option[] => [
  single("--format <format>", "table (default), json, csv or markdown"),
  single("--plot <file.svg>", "also draw the result"),
  single(
    "--plot-kind <kind>",
    "distribution, forest, oob, band, coverage, stack, influence or quantiles (default: the best fit)",
  ),
  single("--plot-term <name>", "the term of an influence or quantiles plot"),
  single("--report <file.html>", "also write a page with results, plots and the command that repeats them"),
  new Option("--checks", "add the influence and quantiles plots to --report"),
];
