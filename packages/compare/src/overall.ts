import { ofParents } from "@redeal/auto";
import { CONTRASTS, type Contrast, mapEvaluator, nameIn } from "@redeal/compose";
import { type Evaluator, portable, type RunTerm, type Statistic, type Term } from "@redeal/core";
import { ORIGIN } from "./origin.js";

/** How the contrasts of several keys are averaged, each counting once. */
export type Overall = "mean" | "geometric-mean";

/** The average of some values. A lift is a ratio less 1, which `shift` puts back. */
export function averageOf(kind: Overall, values: ArrayLike<number>, shift = 0): number {
  let total = 0;
  for (let k = 0; k < values.length; k++) total += kind === "mean" ? values[k] : Math.log(values[k] + shift);
  return kind === "mean" ? total / values.length : Math.exp(total / values.length) - shift;
}

/** The average of the terms at `places`, which are one contrast under each key. */
function overallTerm({ terms }: Evaluator, places: readonly number[], kind: Overall, contrast: Contrast): Term {
  const [first] = places.map((t) => terms[t]);
  const shift = Number(contrast === "lift");
  const owns = places.map((t) => terms[t].alone as NonNullable<Term["alone"]>);
  // Independent groups are parents of their own, so that all their degrees of freedom count.
  const apart = owns.every(({ part }) => part.evaluator.apart);
  const sidesOf = (t: number, k: number): number[] =>
    owns[k].part.evaluator.terms[owns[k].index].derived?.from.parents.map((side) => t - owns[k].index + side) ?? [];
  const contrasts = new Float64Array(places.length);
  const map = (values: Float64Array, out: Float64Array): void => {
    for (let k = 0; k < contrasts.length; k++)
      contrasts[k] = apart ? CONTRASTS[contrast].value(values[2 * k], values[2 * k + 1]) : values[k];
    out[0] = averageOf(kind, contrasts, shift);
  };
  return {
    name: nameIn(
      first.name.slice(0, -nameIn("", first.group as string).length),
      terms.some(({ group }) => group === "overall") ? "(overall)" : "overall",
    ),
    smooth: first.smooth,
    range: first.range,
    derived: {
      from: { parents: apart ? places.flatMap(sidesOf) : places, outputs: 1, map, intervals: ofParents },
      output: 0,
    },
  };
}

/** A statistic of contrasts by key, followed by the average of each over the keys. @internal */
export function withOverall(byKey: Statistic, kind: Overall, contrast: Contrast): Statistic {
  return portable<Statistic>(ORIGIN, "withOverall", [byKey, kind, contrast], {
    ...byKey,
    prepare(table, context) {
      const source = byKey.prepare(table, context);
      const byMetric = new Map<number, number[]>();
      for (const [t, { auxiliary, alone }] of source.terms.entries()) {
        if (!auxiliary && alone) byMetric.set(alone.index, [...(byMetric.get(alone.index) ?? []), t]);
      }
      const added = [...byMetric.values()].map((places) => overallTerm(source, places, kind, contrast));
      const froms = added.flatMap(({ derived }) => derived?.from ?? []);
      const [given, value] = [froms.map(({ parents }) => new Float64Array(parents.length)), new Float64Array(1)];
      const map = (values: Float64Array, out: Float64Array): void => {
        out.set(values);
        for (const [k, { parents, map: own }] of froms.entries()) {
          for (let j = 0; j < parents.length; j++) given[k][j] = values[parents[j]];
          own(given[k], value);
          out[values.length + k] = value[0];
        }
      };
      return mapEvaluator(source, { terms: [...source.terms, ...added], map });
    },
  });
}

/** Whether a term is an average over keys, and so has none of its own. */
export const isOverall = ({ group, run }: RunTerm): boolean => group === undefined && run.all[0].group !== undefined;
