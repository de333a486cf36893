import { wordsOf } from "@redeal/core/engine";
import { type CoverageRow, coverageAsync } from "@redeal/coverage";
import { INTERVALS, STATISTICS } from "./offered.js";
import { optionsOf, statisticOf, wholeNumber } from "./plugins.js";
import type { StudyReport, StudyRequest, StudySoFar } from "./requests.js";
import { inControls } from "./voice.js";

/** The trials that the stack plot shows. */
const STACKED = 100;
/** Milliseconds between reports, so that the page spends little of its time drawing. */
const PACE = 200;

/** Runs a coverage study, and reports its rows as the trials come in. */
export async function simulate(request: StudyRequest, report: (more: StudyReport) => void): Promise<void> {
  const options = optionsOf(request);
  const trials = wholeNumber("Trials", request.trials, 1, 100_000);
  const columns =
    Object.keys(STATISTICS[request.statistic].descriptor.columns ?? {}).length === 2 ? ["x", "y"] : ["value"];
  let stacked = 0;
  let reportedAt = Number.NEGATIVE_INFINITY;

  const show = (rows: readonly CoverageRow[], diagnostics: StudySoFar["diagnostics"]): void => {
    const done = rows[0].trials;
    const { level, seed } = options;
    const study: StudySoFar = {
      kind: "coverage",
      rows,
      trials: done,
      level,
      alternative: "two-sided",
      seed,
      diagnostics,
    };
    const stack = stacked < STACKED && { study, intervals: rows.map((row) => row.intervals().slice(0, STACKED)) };
    report({ study, progress: done / trials, ...(stack && { stack }) });
    [stacked, reportedAt] = [done, performance.now()];
  };

  const { rows, diagnostics } = await coverageAsync({
    ...options,
    statistic: statisticOf(request, columns),
    population: request.population,
    n: wholeNumber("Sample size", request.n, 2, 100_000),
    interval: Object.fromEntries(request.methods.map((method) => [method, INTERVALS[method]()])),
    trials,
    onRows(soFar) {
      if (performance.now() - reportedAt > PACE) show(soFar, []);
    },
  });
  show(
    rows,
    diagnostics.map(({ code, message, parts }) => ({ code, message: wordsOf(parts ?? message, inControls()) })),
  );
}
