import { columnOf, type Diagnostic, diagnostic, type Preparation, type Regressor, show } from "@redeal/core";
import { factorOf, isNested, ownersOf } from "./factors.js";

/** From this many levels, a text predictor is more likely a control than a list of effects to read. */
const MANY_LEVELS = 50;

/** Whether fixed effects can be absorbed for a model. */
export const canAbsorb = ({ leastSquares, link, prepare }: Regressor): boolean =>
  Boolean(leastSquares || (link === "log" && prepare));

function advice(name: string, found: string): Diagnostic {
  return diagnostic("CONSIDER_ABSORB", [
    `${show(name)} ${found}. If it is only a control, move it from the predictors to `,
    { option: "absorb" },
    ": the other slopes stay the same.",
  ]);
}

/** Points a text predictor with many levels to `absorb`. @internal */
export function manyLevels(name: string, count: number, model: Regressor): Diagnostic[] {
  const found = `has ${count.toLocaleString("en-US")} levels, each with a term of its own, which is slow`;
  return count >= MANY_LEVELS && canAbsorb(model) ? [advice(name, found)] : [];
}

/** Points to `absorb` each text predictor that has many levels, or whose levels each lie in one cluster. */
export function absorbAdvice(
  columns: readonly string[],
  { sample, outer }: Preparation,
  model: Regressor,
): Diagnostic[] {
  const text = outer && canAbsorb(model) ? columns.filter((name) => "levels" in columnOf(sample.table, name)) : [];
  const units = text.length > 0 && sample.units ? ownersOf(sample) : undefined;
  return text.flatMap((name) => {
    const factor = factorOf(sample.table, name);
    if (!(units && isNested(factor, units))) return manyLevels(name, factor.count, model);
    return [advice(name, "has levels that each lie in one cluster, so the clusters cannot show how its terms vary")];
  });
}
