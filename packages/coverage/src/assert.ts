import { checkOptions, parseResult, RedealError, type Stored, show } from "@redeal/core";
import { betaCdf } from "@redeal/distributions";
import type { CoverageRow } from "./rows.js";
import type { Study } from "./study.js";

/** The options of {@link assertCoverage}. */
export interface CoverageBounds {
  /** The least that the true coverage may be. Default: the study's level. */
  readonly atLeast?: number;
  /** The most that it may be. Default: 1. */
  readonly atMost?: number;
  /** The chance of failing although every row is within the bounds. Default: 0.001. */
  readonly falseAlarm?: number;
}

const percent = (share: number): string => `${Number((100 * share).toFixed(2))}%`;

/** The chance of at least `count` successes in `trials`. */
function upperTail(count: number, trials: number, chance: number): number {
  return count === 0 ? 1 : betaCdf(chance, count, trials - count + 1);
}

function describe(row: CoverageRow, bound: string): string {
  return (
    `${row.method} covered ${row.term} of ${row.population} at n = ${row.n} in ${percent(row.coverage)} of ` +
    `${row.trials} trials, ${bound} (truth below: ${row.truthBelow}, above: ${row.truthAbove}, refused: ${row.refused}).`
  );
}

/**
 * Throws `COVERAGE_FAILED` if a row of a study lies outside the bounds by more than chance explains. Each row gets an
 * exact binomial test, and the rows share the false-alarm rate. Returns the study.
 */
export function assertCoverage<S extends Stored<Study>>(given: S, bounds: CoverageBounds = {}): S {
  const study = parseResult<Study>(given);
  if (study.kind !== "coverage") {
    throw new RedealError(
      "INVALID_OPTION",
      `assertCoverage takes what coverage() returns, but got the result of a ${study.kind}.`,
    );
  }
  checkOptions("assertCoverage", bounds, ["atLeast", "atMost", "falseAlarm"]);
  const { atMost = 1, atLeast = atMost < study.level ? 0 : study.level, falseAlarm = 0.001 } = bounds;
  for (const [name, value] of Object.entries({ atLeast, atMost, falseAlarm })) {
    if (typeof value === "number" && value >= 0 && value <= 1) continue;
    throw new RedealError("INVALID_OPTION", `${name} must be a fraction from 0 to 1, but was ${show(value)}.`);
  }
  const share = falseAlarm / (study.rows.length * (atLeast > 0 && atMost < 1 ? 2 : 1));
  const failures = study.rows.flatMap((row: CoverageRow) => {
    const covered = Math.round(row.coverage * row.trials);
    if (upperTail(row.trials - covered, row.trials, 1 - atLeast) < share) {
      return describe(row, `short of ${percent(atLeast)}`);
    }
    return upperTail(covered, row.trials, atMost) < share ? describe(row, `over ${percent(atMost)}`) : [];
  });
  if (failures.length === 0) return given;
  throw new RedealError("COVERAGE_FAILED", `${failures.join("\n")}\nTo repeat it, pass seed: ${show(study.seed)}.`);
}
