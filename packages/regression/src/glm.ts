import type { Textbook, Traits } from "@redeal/core";
import { baseWeights } from "@redeal/core/engine";
import { type Family, varianceAt } from "./family.js";
import { checkDwarfed, dwarfing, noFit } from "./glm-checks.js";
import type { LinearFitter, Prepare } from "./linear-model.js";
import { Nearby } from "./nearby.js";
import { Newton } from "./newton.js";
import { linearPredictor } from "./normal-equations.js";
import { oneStep } from "./one-step.js";
import { Patterns } from "./patterns.js";
import { Likelihood } from "./profile.js";
import { checkRank, checkRows, dot, whiten } from "./whiten.js";

/** Prepares a generalised linear model, which is fitted by maximum likelihood. */
export function prepareGlm(family: Family): Prepare {
  return (data, context, whole, base = baseWeights(context.sample.table)) => {
    const { x, y, names, baseline } = data;
    const { table } = context.sample;
    family.check(data, table);
    if (whole) checkRows(names, y.length);
    const patterns = new Patterns(data).fold(base, y);
    const [totals, targets] = [patterns.weights.slice(), patterns.y.slice()];
    for (let j = 0; whole && j < x.length; j++) {
      if (dwarfing(patterns.x[j]) >= 0) checkDwarfed(family, table, x[j], names[j]);
    }
    const whitened = whiten({ ...data, x: patterns.x, y: targets });
    if (whole) checkRank(whitened, names);
    const newton = new Newton(family, whitened, totals, targets, patterns.baseline);
    const { equations, solution } = newton;
    const { size, lost } = equations;
    const failure = whole ? newton.fit(totals, targets) : undefined;
    if (failure) {
      const slopes = names.filter((_, j) => lost[j + 1]);
      throw noFit(family, failure, slopes.length > 0 ? slopes : ["(intercept)"]);
    }
    const coefficients = (): Float64Array => {
      const out = new Float64Array(size);
      equations.toCoefficients(solution, out);
      return out;
    };
    const [start, estimates] = [solution.slice(), coefficients()];
    const nearby = whole ? new Nearby(newton, totals) : undefined;
    const free = size - Number(!whitened.intercept);
    const dispersion = whole ? family.dispersion?.(y, patterns.unfold(newton.means()), base, free) : undefined;
    let known: Likelihood | undefined;
    const likelihood = (): Likelihood => {
      known ??= new Likelihood(newton, start, totals, targets);
      return known;
    };
    /** What made the last fit. */
    let last: Nearby | Newton = newton;

    const traits = (contrast: Float64Array, predicted?: boolean): Traits => {
      const { ratio, degrees, lawful } = dispersion ?? { ratio: 1, degrees: Infinity, lawful: true };
      const profile = (estimate: number): Textbook => likelihood().profile(contrast, estimate);
      const errorOf = (): number => profile(0).standardError * (lawful ? 1 : Math.sqrt(ratio));
      // Wald's interval on the link: a profile for each of many rows would cost more than the resamples.
      const wald = (estimate: number): Textbook => {
        const [centre, error] = [baseline ? family.link(estimate) : dot(contrast, estimates), errorOf()];
        return {
          standardError: varianceAt(family, estimate) * error,
          worth: lawful ? family.worth : 0,
          limit: (z, factor) => family.mean(centre + z * factor * error),
        };
      };
      if (predicted) return { smooth: true, textbook: wald };
      // A likelihood that the data contradicts has the wrong skew as well as the wrong width.
      if (lawful) return { smooth: true, textbook: profile };
      return { smooth: true, classical: () => ({ standardError: errorOf(), degrees }) };
    };
    const fitter: LinearFitter = {
      fit(weights, target, out, rough) {
        patterns.fold(weights, target);
        if (!nearby) solution.set(start);
        // Where more digits are wanted, Newton's method takes over from it.
        last = nearby?.fit(patterns.weights, patterns.y, solution) && rough ? nearby : newton;
        const cause = last === newton ? newton.fit(patterns.weights, patterns.y) : undefined;
        equations.toCoefficients(solution, out);
        // A separated coefficient runs off for ever, in the direction that it has taken.
        for (let j = 0; cause && j < size; j++) {
          if (lost[j]) out[j] = cause === "separated" ? (out[j] - estimates[j]) * Infinity : Number.NaN;
        }
        return cause;
      },
      predict: () => patterns.unfold(last.means()),
      predictAt: (row, given, offset = 0) => family.mean(linearPredictor(row, given) + offset),
      traits,
      solution: coefficients,
    };
    if (!dispersion) return fitter;
    // The variance must then be read from the data, which the jackknife does better than the replicates.
    const leaveOut = oneStep(fitter, newton, patterns, context);
    return { ...fitter, leaveOut, details: { dispersion: Number(dispersion.ratio.toPrecision(3)) } };
  };
}
