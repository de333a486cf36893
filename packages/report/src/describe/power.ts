import { count, levelOf, percent, significant } from "../digits.js";
import type { Summary } from "../document.js";
import type { PlanResult } from "../results.js";
import { meaningOf } from "./findings.js";
import { numbers } from "./terms.js";
import { brief, some, weighed } from "./words.js";

/** A power as a whole percentage. Rounding must not promise certainty, or carry it up to the target. */
function powerOf(power: number, target: number): string {
  if (power > 0.995) return ">99%";
  if (power < 0.005) return "<1%";
  const seemsEnough = power < target && Math.round(100 * power) / 100 >= target;
  return seemsEnough ? percent(Math.floor(1000 * power) / 1000) : percent(power, 0);
}

/** The power of an experiment at each size, and the size that it needs. */
export function describePower(result: PlanResult): Summary {
  const { rows, needed, target, lift, term, baseline, unit, n, weight, scheme, level, alternative, seed } = result;
  const columns = [
    ...numbers(
      `${unit}s in each arm`,
      rows.map((row) => count(row.n)),
    ),
    ...numbers(
      "power",
      rows.map((row) => powerOf(row.power, target)),
    ),
    { title: "method", cells: rows.map(({ method }) => (method === "normal" ? "normal approximation" : method)) },
  ];
  const change = `${levelOf(Math.abs(lift))} ${lift * baseline > 0 ? "rise" : "fall"} in ${brief(term)}`;
  // Enough digits to tell the two values apart.
  const digits = Math.max(3, 2 - Math.floor(Math.log10(Math.abs(lift))));
  const [from, to] = [baseline, baseline * (1 + lift)].map((value) => significant(value, digits));
  const interval = `${alternative === "two-sided" ? "" : "one-sided "}${levelOf(level)} interval`;
  const finding =
    `With ${some(needed, unit)} in each arm, the ${interval} will detect the ${change}, from ${from} to ${to}, ` +
    `in ${levelOf(target)} of experiments.`;
  const clusters = unit === "cluster" ? ` in ${some(scheme.units, unit)}` : "";
  return {
    title: `Power to detect the ${change}`,
    subtitle: weighed(some(n, "row"), weight) + clusters,
    findings: [finding],
    meaning: meaningOf(result),
    seed: String(seed),
    blocks: [
      { kind: "table", columns },
      { kind: "notes", notes: result.diagnostics },
    ],
    plots: [],
    records: rows.map((row) => ({
      ...row,
      needed,
      target,
      unit,
      term,
      baseline,
      lift,
      weight,
      level,
      alternative,
      seed,
    })),
  };
}
