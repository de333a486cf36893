/** Measures the intervals' coverage, and rewrites the tables of docs/guide/coverage-table.md between their markers. */

import { readFileSync, writeFileSync } from "node:fs";
import { auto } from "@redeal/auto";
import { basic } from "@redeal/basic";
import { bca } from "@redeal/bca";
import { calibrated } from "@redeal/calibrated";
import { type CoverageOptions, type CoverageRow, coverage } from "@redeal/coverage";
import { mOutOfN, subsampling } from "@redeal/nonsmooth";
import { percentile } from "@redeal/percentile";
import { blocks, cluster } from "@redeal/schemes";
import {
  cv,
  geometricMean,
  iqr,
  kurtosis,
  max,
  mean,
  median,
  pearson,
  quantile,
  ratio,
  sd,
  skewness,
  spearman,
  trimmedMean,
  variance,
} from "@redeal/statistics";
import { normal, studentized } from "@redeal/studentized";

const PAGE = new URL("../../../docs/guide/coverage-table.md", import.meta.url);

type Case = readonly [
  statistic: CoverageOptions["statistic"],
  population: string,
  n: number[],
  more?: Partial<CoverageOptions>,
];

/** A statistic, population and n, with a row for each interval: percentile first and the default last. */
type Cell = readonly CoverageRow[];

const SIZES = [10, 20, 40, 100];
const MAIN: Case[] = [
  ...["normal", "exponential", "lognormal(0,1)", "t(5)"].map((law): Case => [mean(), law, SIZES]),
  ...["normal", "exponential", "lognormal(0,1)", "uniform"].map((law): Case => [variance(), law, SIZES]),
  [pearson("x", "y"), "bivariateNormal(0.5)", SIZES],
  [pearson("x", "y"), "bivariateLognormal(0.5)", SIZES],
  [ratio("x", "y"), "bivariateExponential", SIZES],
];

const plainMax = (x: Float64Array): number => Math.max(...x);
const NOT_SMOOTH: Case[] = [
  [max(), "uniform", [40]],
  [max(), "beta(1,2)", [40]],
  [max(), "beta(1,4)", [40]],
  [plainMax, "uniform", [40], { truth: 1 }],
  [quantile(0.95), "normal", [20, 100, 400]],
  [median(), "exponential", [10, 100]],
  [mean(), "bernoulli(0.05)", [30, 100]],
  [mean(), "bernoulli(0.5)", [30]],
  [iqr(), "gamma(4)", [30]],
];

const byCluster = { scheme: cluster("cluster") };
const DEPENDENT: Case[] = [
  [mean(), "clustered", [8, 30], byCluster],
  [mean(), "clustered(marginal=bernoulli(0.1))", [8, 30], byCluster],
  [median(), "clustered", [8, 30], byCluster],
  [mean(), "ar1(0.5)", [200]],
  [mean(), "ar1(0.5)", [50, 200], { scheme: blocks() }],
  [mean(), "ar1(0.8)", [50, 200], { scheme: blocks() }],
];

const OTHER: Case[] = [
  [mean(), "gamma(0.5)", [5, 15, 300]],
  [mean(), "pareto(3)", [15, 300]],
  [mean(), "pareto(1.5)", [300]],
  [sd(), "gamma(4)", [15, 300]],
  [cv(), "lognormal(0,0.5)", [15, 300]],
  [geometricMean(), "gamma(2)", [15]],
  [trimmedMean(0.2), "exponential", [15]],
  [spearman("x", "y"), "bivariateNormal(0.5)", [15]],
  [skewness(), "gamma(4)", [15, 300]],
  [kurtosis(), "gamma(4)", [15, 300]],
];

function measure(cases: readonly Case[], options: Partial<CoverageOptions> = {}): Cell[] {
  return cases.flatMap(([statistic, population, sizes, more]) =>
    sizes.map((n) => {
      console.error(population, n);
      const study = {
        statistic,
        population,
        n,
        interval: [percentile(), bca(), auto()],
        trials: 2000,
        resamples: 999,
        seed: 1,
      };
      return coverage({ ...study, ...more, ...options }).rows;
    }),
  );
}

const percent = (share: number): string => (100 * share).toFixed(1);
const tails = (row: CoverageRow): string =>
  `${percent(row.truthBelow / row.trials)} / ${percent(row.truthAbove / row.trials)}`;

function width(row: CoverageRow, [first]: Cell): string {
  return row.medianWidth === Infinity ? "open" : (row.medianWidth / first.medianWidth).toFixed(2);
}

function table(head: readonly string[], rows: readonly (readonly (string | number)[])[]): string {
  return [head, head.map(() => "---"), ...rows].map((row) => `| ${row.join(" | ")} |`).join("\n");
}

function byCell(cells: readonly Cell[]): string {
  const others = cells[0].slice(0, -1).map(({ method }) => method);
  return table(
    ["Statistic", "Population", "n", ...others, "default", "Below / above", "Width"],
    cells.map((cell) => {
      const last = cell[cell.length - 1];
      const population = `\`${last.population}\`${last.scheme === "iid" ? "" : `, ${last.scheme} scheme`}`;
      return [
        last.term,
        population,
        last.n,
        ...cell.map((row) => percent(row.coverage)),
        tails(last),
        width(last, cell),
      ];
    }),
  );
}

/** Each interval's mean distance from `level`, in points. */
function misses(cells: readonly Cell[], level: number): string[] {
  const total = (i: number): number => cells.reduce((sum, cell) => sum + Math.abs(cell[i].coverage - level), 0);
  return cells[0].map((_, i) => ((100 * total(i)) / cells.length).toFixed(2));
}

const interval = [percentile(), bca(), studentized(), auto()];
const main = measure(MAIN, { interval });
const atTwenty = MAIN.map(([statistic, population]): Case => [statistic, population, [20]]);
const levels = [
  { level: 0.8, alternative: "two-sided" },
  { level: 0.9, alternative: "two-sided" },
  { level: 0.99, alternative: "two-sided" },
  { level: 0.95, alternative: "less" },
  { level: 0.95, alternative: "greater" },
] as const;
const every = [
  percentile(),
  basic(),
  normal(),
  bca(),
  subsampling(),
  mOutOfN(),
  calibrated({ inner: 99 }),
  studentized(),
  auto(),
];
const [skewed] = measure([[mean(), "exponential", [20]]], { interval: every, trials: 1000 });

const tables = {
  summary: table(
    ["", "percentile", "bca", "studentized", "default"],
    [["Mean miss from 95%, points", ...misses(main, 0.95)]],
  ),
  smooth: byCell(main),
  "not-smooth": byCell(measure(NOT_SMOOTH)),
  dependent: byCell(measure(DEPENDENT)),
  other: byCell(measure(OTHER)),
  levels: table(
    ["Level", "Alternative", "percentile", "bca", "default"],
    levels.map((at) => [at.level, at.alternative, ...misses(measure(atTwenty, at), at.level)]),
  ),
  methods: table(
    ["Interval", "Coverage", "Below / above", "Width"],
    skewed.map((row) => [row.method, percent(row.coverage), tails(row), width(row, skewed)]),
  ),
};

let page = readFileSync(PAGE, "utf8");
for (const [name, text] of Object.entries(tables)) {
  page = page.replace(new RegExp(`(?<=<!-- ${name} -->\\n)[^]*?(?=<!-- end -->)`), () => `\n${text}\n\n`);
}
writeFileSync(PAGE, page);
