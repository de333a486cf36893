import type { Diagnostic, Interval } from "@redeal/core";
import { type CoverageOptions, type CoverageRow, coverageAsync } from "@redeal/coverage";
import { digits } from "@redeal/report";
import { STATISTICS } from "./offered.js";
import { optionsIn, type Plan, runOf, useOf, wholeNumber } from "./plan.js";
import { captionOf, present } from "./present.js";
import type { Report, Run, StudySettings } from "./requests.js";

/** The least milliseconds between reports, and how many times as long as one took to draw. */
const [PACE, PATIENCE] = [200, 4];

function planOf(settings: StudySettings): Plan {
  const factory = STATISTICS[settings.statistic];
  const columns = Object.keys(factory.descriptor.columns ?? {}).length === 2 ? ["x", "y"] : ["value"];
  const { methods, options } = runOf(settings);
  return {
    call: "coverage",
    statistic: useOf(factory, settings.typed, columns),
    methods,
    options: {
      population: settings.population,
      n: wholeNumber({ option: "n" }, settings.n, 2, 100_000),
      trials: wholeNumber({ option: "trials" }, settings.trials, 1, 100_000),
      ...options,
    },
  };
}

function lineOf(rows: readonly CoverageRow[], plan: Plan): Run {
  const [{ term, population, n, trials }] = rows;
  return {
    about: `${term} of ${population}, n = ${digits.count(n)}, ${captionOf(plan)}, ${digits.count(trials)} trials`,
    methods: rows
      .filter((row) => row.term === term)
      .map(({ method, coverage, medianWidth }) => ({
        method,
        coverage: digits.percent(coverage),
        width: digits.significant(medianWidth),
      })),
  };
}

/** Runs a coverage study, and reports its rows as the trials come in. */
export async function simulate(settings: StudySettings, report: (more: Report) => void): Promise<void> {
  const plan = planOf(settings);
  const options = optionsIn(plan) as CoverageOptions & { trials: number; level: number; seed: string };
  let due = 0;

  const show = (rows: readonly CoverageRow[], diagnostics: readonly Diagnostic[]): void => {
    const [started, [{ trials }], { level, seed }] = [performance.now(), rows, options];
    const study = { kind: "coverage", rows, trials, level, alternative: "two-sided", seed, diagnostics } as const;
    // A study that is stopped here is repeated by asking for this many trials.
    const soFar = { ...plan, options: { ...plan.options, trials } };
    const output = present(study, soFar, `${digits.count(trials)} simulated samples`);
    report({ output, run: lineOf(rows, plan), progress: trials / options.trials });
    due = performance.now() + Math.max(PACE, PATIENCE * (performance.now() - started));
  };

  const { rows, diagnostics } = await coverageAsync({
    ...options,
    statistic: plan.statistic?.make() as CoverageOptions["statistic"],
    interval: Object.fromEntries(plan.methods.map((method) => [method.descriptor.name, method.make() as Interval])),
    onRows(soFar) {
      if (performance.now() > due) show(soFar, []);
    },
  });
  show(rows, diagnostics);
}
