import type { Interval, Scheme, Statistic } from "@redeal/core";
import {
  betweenGroups,
  type Contrast,
  coverageAsync,
  fromData,
  type Method,
  parsePopulation,
  sampleFrom,
} from "@redeal/coverage";
import { runnerOf } from "../control.js";
import { refuse, usage } from "../exit.js";
import { designOf, INPUT_FLAGS, type Input, nameOf, read, Spellings, valueColumns } from "../input.js";
import { type ModelFlags, modelOptionsOf, readForModels } from "../model-input.js";
import { annotate, checkOutputs, deliver } from "../output.js";
import { intervalsOf, modelsOf, only, schemesOf } from "../plugins.js";
import { type Measures, measuresOf } from "../statistics.js";

interface CoverageFlags extends ModelFlags {
  population?: string[];
  n?: number[];
  trials?: number;
  truth?: number;
  term?: string;
  contrast?: Contrast;
}

/** What is studied, and how to read a file for it. */
interface Subject {
  readonly statistics: readonly Statistic[];
  readonly schemes: readonly Scheme[];
  readonly intervals: readonly Interval[];
  /** What to measure for an interval, if not the interval itself. */
  methodFor?(interval: Interval): Method;
  read(path: string): Promise<Input>;
}

async function ofStatistics(flags: CoverageFlags, measures: Measures): Promise<Subject> {
  const [schemes, intervals] = await Promise.all([schemesOf(flags), intervalsOf(flags)]);
  if (measures.statistics.length > (flags.stat?.length ?? 1)) {
    throw usage("A study takes one set of columns, or its rows could not be told apart. Run one for each.");
  }
  return {
    statistics: measures.statistics,
    schemes,
    intervals,
    async read(path) {
      const columns = [...measures.columns, ...designOf(schemes, flags)];
      const table = await read(path, { columns, rest: measures.rest }, flags);
      new Spellings(flags.positive).apply(table.columns, valueColumns(measures, table.names));
      return table;
    },
  };
}

/** Two groups are there to be compared, unless the statistic reads their column by itself. */
function comparesGroups({ population = [], column = [] }: CoverageFlags, { readsGroups }: Measures): boolean {
  const hasGroups = (name: string): boolean => "group" in sampleFrom(parsePopulation(name), 10, 1);
  return !readsGroups && !column.includes("group") && population.some(hasGroups);
}

async function ofComparison(flags: CoverageFlags, measures: Measures): Promise<Subject> {
  const design = ["scheme", "weight", "cluster", "strata", "block", "blockType"] as const;
  refuse(flags, design, "on two-groups, which are resampled apart");
  const [subject, { compared }] = await Promise.all([ofStatistics(flags, measures), import("../compared.js")]);
  const statistic = only("--stat for two-groups", subject.statistics);
  return {
    ...subject,
    statistics: [betweenGroups(statistic, flags.contrast)],
    methodFor: (interval) => compared(statistic, interval, flags.contrast),
  };
}

async function ofCoefficients(flags: CoverageFlags): Promise<Subject> {
  refuse(
    flags,
    ["stat", "column", "positive", "contrast"],
    `with --${flags.formula === undefined ? "target" : "formula"}, which studies a model's coefficients`,
  );
  const { coefficients } = await import("@redeal/regression");
  const options = modelOptionsOf(flags);
  const [models, schemes, intervals] = await Promise.all([modelsOf(flags.model), schemesOf(flags), intervalsOf(flags)]);
  if (models.length > 1) throw usage("A study takes one --model. Run one for each.");
  const [model] = models;
  const statistics = [coefficients({ ...options, model })];
  return { statistics, schemes, intervals, read: (path) => readForModels(path, models, schemes, flags, [options]) };
}

async function subjectOf(flags: CoverageFlags): Promise<Subject> {
  if ((flags.target ?? flags.formula) !== undefined) return ofCoefficients(flags);
  refuse(
    flags,
    ["predictors", "reference", "model", "standardize", "marginal", "absorb"],
    "without --target or --formula",
  );
  const measures = await measuresOf(flags);
  if (comparesGroups(flags, measures)) return ofComparison(flags, measures);
  refuse(flags, ["contrast"], "unless a statistic of one group is studied on --population two-groups");
  return ofStatistics(flags, measures);
}

/** With several schemes to try on a file, the one that its samples are drawn by: the first that is not iid. */
function truestOf(schemes: readonly Scheme[]): Scheme | undefined {
  return schemes.length > 1 ? schemes.find(({ name }) => name !== "iid") : undefined;
}

/** The methods by name, or as they were typed where that says more, as `studentized:scale=raw` does. */
function labelled({ intervals, methodFor }: Subject, typed: readonly string[] = []): Record<string, Method> {
  const alike = new Set(intervals.map(({ name }) => name)).size < intervals.length;
  return Object.fromEntries(
    intervals.map((each, k) => [alike || typed[k]?.includes(":") ? typed[k] : each.name, methodFor?.(each) ?? each]),
  );
}

/** `redeal coverage`. */
export async function coverage(file: string | undefined, flags: CoverageFlags): Promise<void> {
  if (file !== undefined) refuse(flags, ["population"], "with a file, which is the population");
  else if (flags.population) refuse(flags, INPUT_FLAGS, "without a file");
  else throw usage("Give a population, as in --population 'lognormal(0,0.5)' --n 10, or a file of your own data.");
  const [subject, run] = await Promise.all([subjectOf(flags), runnerOf(flags)]);
  await checkOutputs(flags, file === undefined ? [] : [file]);

  const table = file === undefined ? undefined : await subject.read(file);
  const { statistics, schemes } = subject;
  const { n, trials, truth, term, level, alternative, resamples, seed, weight, missing } = flags;
  const options = {
    ...{ n, trials, truth, term, level, alternative, resamples, seed, weight },
    statistic: statistics,
    population: table
      ? fromData(table.data(), { name: nameOf(file as string), missing, scheme: truestOf(schemes) })
      : (flags.population as string[]),
    scheme: schemes,
    interval: labelled(subject, flags.interval),
  };
  const study = await run((control) => coverageAsync({ ...options, ...control }));
  await deliver(await annotate(study, table?.diagnostics ?? []), flags, {});
}
