import { auto } from "@redeal/auto";
import { bootstrap, checkChoice, type Seed } from "@redeal/core";
import { type CoverageRow, coverageAsync, populations, type Study, sampleFrom } from "@redeal/coverage";
import { readTable } from "@redeal/io";
import { type Regression, regressAsync } from "@redeal/oob";
import { percentile } from "@redeal/percentile";
import { formatResult } from "@redeal/report";
import { max, mean, variance } from "@redeal/statistics";
import { type Runner, runnerOf } from "../control.js";
import type { Flags } from "../flags.js";
import { screen } from "../output.js";
import { packageFile } from "../package-files.js";

const CREDIT =
  'The data is from Efron, Hastie, Johnstone & Tibshirani (2004), "Least Angle Regression", by way of scikit-learn.';

const CASES = [
  { statistic: mean(), population: populations.normal(), n: 100 },
  { statistic: variance(), population: populations.lognormal(0, 0.5), n: 10 },
  { statistic: max(), population: populations.uniform(), n: 40 },
];

const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;

async function measureCoverage(seed: Seed, run: Runner): Promise<Study> {
  const interval = { percentile: percentile(), auto: auto() };
  const studies: Study[] = [];
  for (const each of CASES)
    studies.push(await run((control) => coverageAsync({ ...each, interval, seed, ...control })));
  const diagnostics = studies.flatMap((study) => study.diagnostics);
  return { ...studies[0], rows: studies.flatMap(({ rows }) => rows), diagnostics };
}

/** The share of one sample's resampled maxima that are its own maximum. */
function shareAtMaximum(seed: Seed): number {
  const { statistic, population, n } = CASES[2];
  const result = bootstrap(sampleFrom(population, n, seed), statistic, {
    interval: percentile(),
    resamples: 199_999,
    seed,
  });
  return result.replicates().filter((value) => value === result.estimate).length / result.resamples;
}

/** The interval that comes nearest to leaving zero out, and how near that is. */
function closestCall(fit: Regression): string {
  const [{ term, p }] = fit.terms
    .filter(({ crossesZero }) => crossesZero)
    .map(({ term }) => ({ term, p: fit.pValue(0, term) }))
    .sort((a, b) => a.p - b.p);
  const level = `${Math.ceil(100 * (1 - p)) - 1}%`;
  return `${term} only barely crosses zero (p = ${p.toFixed(3)}): its ${level} interval would not. Read it as unsettled, not as no effect.`;
}

function lessons(rows: readonly CoverageRow[], atMaximum: number): string[] {
  const [mean, , variance, betterVariance, maximum, betterMaximum] = rows;
  return [
    `The percentile interval serves for the mean of a normal (${percent(mean.coverage)}). For the variance of 10 skewed ` +
      `values it covers ${percent(variance.coverage)}; the default, auto, covers ${percent(betterVariance.coverage)}, ` +
      "at the price of a far wider interval, and still falls short.",
    `For the maximum it covers ${percent(maximum.coverage)}, with the truth above it in ${maximum.truthAbove} of ` +
      `${maximum.trials} trials: no resample can pass the sample's maximum, and ${percent(atMaximum)} of the ` +
      `replicates equal it. The default reaches beyond the data, and covers ${percent(betterMaximum.coverage)}.`,
  ];
}

/** `redeal demo`. Every figure is computed as it runs. */
export async function demo(flags: Flags): Promise<void> {
  const format = checkChoice("--format", flags.format ?? "table", ["table", "json", "markdown"]);
  const { seed = 1 } = flags;
  const run = await runnerOf(flags);
  const { width = 100, color } = screen();
  const show = (text: string): unknown => format !== "json" && process.stdout.write(`${text}\n`);
  const say = (text: string): unknown =>
    show(text.replace(new RegExp(`(.{1,${Math.min(width, 100)}})( |$)`, "g"), "$1\n"));

  const { columns } = await readTable(packageFile("data/diabetes.csv"), { rest: "all" });
  const model = { target: "y", standardize: true, interval: percentile(), resamples: 19_999, seed };
  const regression = await run((control) => regressAsync(columns, { ...model, ...control }));
  const first = "1. What predicts the progress of diabetes? Standardised coefficients, with 95% percentile bands";
  show(formatResult(regression, { title: first, format, width, color }));
  say(closestCall(regression));
  say(CREDIT);

  const [coverage, replicatesAtMaximum] = [await measureCoverage(seed, run), shareAtMaximum(seed)];
  const second = "2. Does a 95% interval hold the truth 95% of the time?";
  show(formatResult(coverage, { title: second, format, width, color }));
  for (const lesson of lessons(coverage.rows, replicatesAtMaximum)) say(lesson);
  show("Now try your own data: redeal ci FILE --column NAME");
  if (format !== "json") return;
  process.stdout.write(`${JSON.stringify({ regression, credit: CREDIT, coverage, replicatesAtMaximum }, null, 2)}\n`);
}
