import {
  factory,
  type Interval,
  type Jackknife,
  jackknife,
  LIMITS,
  type Limits,
  type RunTerm,
  replicates,
  type Steps,
  type Textbook,
} from "@redeal/core";
import { lostVariance } from "@redeal/core/engine";
import { tQuantile } from "@redeal/distributions";
import { betweenBlocks } from "@redeal/nonsmooth";
import { isStepped } from "./behaviour.js";
import { constants } from "./constants.js";
import { doubtsOf } from "./doubts.js";
import { endAt, inRange, isFlat, UNSTABLE } from "./ends.js";
import { ORIGIN } from "./origin.js";
import { correlationsOf, type Provenance, provenanceOf, slopesOf } from "./parents.js";
import { examined } from "./probe.js";
import { project } from "./project.js";
import { bend, byClass, byStratum, type Shape, shapeOf, trust } from "./shape.js";

/** A t interval on a scale that may be curved. */
interface Curve extends Pick<Shape, "standardError" | "degrees" | "step"> {
  /** The term's value at so many standard errors from its estimate. */
  move(step: number): number;
  /** The Monte Carlo error of a limit, in standard errors. */
  readonly noise: number;
}

/** Replicates are cut off at this many standard errors, since a few nearly singular ones can make their moments anything. */
const CUT = 5;

/** The mean, standard deviation and skewness of a term's replicates, about its estimate and in units of `scale`. */
function* momentsOf(term: RunTerm, scale: number): Steps<[number, number, number]> {
  const { values, size } = yield* replicates(term);
  let [first, second, third] = [0, 0, 0];
  for (let i = 0; i < values.length; i++) {
    const distance = Math.max(-CUT, Math.min(CUT, (values[i] - term.estimate) / scale)) || 0;
    first += distance / size;
    second += (distance * distance) / size;
    third += (distance * distance * distance) / size;
  }
  const variance = Math.max(0, second - first * first);
  return [first, Math.sqrt(variance), (third - first * (3 * variance + first * first)) / variance ** 1.5 || 0];
}

/** The textbook interval, at a score that is multiplied by how far the jackknife departs from the textbook's model. */
function rescaled({ run, estimate }: RunTerm, shape: Shape, textbook: Textbook): Curve {
  const { units, clustered, weighted } = run.design;
  const seen = (shape.standardError / textbook.standardError) ** 2;
  // The model says nothing of clusters or weights.
  const prior = clustered || weighted ? 0 : constants.textbookPrior;
  const weight = shape.fewest > 1 ? shape.fewest / (shape.fewest + prior) : 0;
  const factor = Math.sqrt(seen > 0 && seen < Infinity ? 1 + weight * (seen - 1) : run.resampler.job.table.n / units);
  return {
    standardError: factor * textbook.standardError || shape.standardError,
    degrees: shape.degrees / weight ** 2,
    step: (t) => t,
    move: (step) => (step === 0 ? estimate : textbook.limit(step * factor)),
    noise: 0,
  };
}

/** A function of several smooth terms: its extremes over where they may lie, which for a ratio is Fieller's interval. */
function* projected(term: RunTerm, provenance: Provenance): Steps<Curve> {
  const [curves, deletions]: [Curve[], Jackknife[]] = [[], []];
  for (const parent of provenance.parents) {
    curves.push(yield* curveOf(yield* examined(parent)));
    deletions.push(yield* jackknife(parent));
  }
  const slopes = slopesOf(
    provenance,
    curves.map(({ standardError }) => standardError),
  );
  const linear = deletions[0].influence.map((_, i) =>
    slopes.reduce((sum, slope, j) => sum + slope * deletions[j].influence[i], 0),
  );
  const scale = Math.hypot(...curves.map(({ standardError }, j) => slopes[j] * standardError)) || 1;
  const shape = shapeOf(byStratum({ ...deletions[0], influence: linear }), scale, false);
  const centre = provenance.parents.map(({ estimate }) => estimate);
  const correlations = correlationsOf(deletions.map(({ influence }) => influence));
  const move = (step: number): number => {
    const [down, up] = [-1, 1].map((side) =>
      curves.map((curve, j) => Math.max(0, side * (curve.move(side * Math.abs(step)) - centre[j]))),
    );
    return step === 0 ? term.estimate : project(provenance.value, { centre, down, up, correlations }, Math.sign(step));
  };
  return { ...shape, move, noise: Math.max(...curves.map(({ noise }) => noise)) };
}

function* curveOf(term: RunTerm): Steps<Curve> {
  const { estimate, run, derived } = term;
  const provenance = derived?.from.difference ? undefined : provenanceOf(term);
  if (provenance) return yield* projected(term, provenance);
  const { pooledDegrees, sample } = run.resampler.sampler;
  if (pooledDegrees) {
    const { sd, size } = yield* replicates(term);
    return {
      standardError: sd,
      degrees: pooledDegrees,
      step: (t) => t,
      move: (step) => estimate + sd * step,
      noise: Math.sqrt(2 / size),
    };
  }
  const deletions = yield* jackknife(term);
  const classes = byClass(term, deletions);
  const found = shapeOf(classes ?? byStratum(deletions), deletions.standardError || 1, classes !== undefined);
  const inflation = Math.sqrt(betweenBlocks(run, deletions.influence));
  const shape = { ...found, standardError: inflation * found.standardError };
  if (term.textbook) return rescaled(term, shape, term.textbook(estimate, sample.table.n));
  if (deletions.linear && !run.design.reweighted)
    return { ...shape, move: (step) => estimate + shape.standardError * step, noise: 0 };

  const { sd, size } = yield* replicates(term);
  const scale = isFlat(term, found.standardError) ? sd : found.standardError;
  const [bias, spread, skewness] = scale > 0 ? yield* momentsOf(term, scale) : [0, 0, 0];
  const standardError =
    inflation * Math.max(found.standardError, constants.boot * scale * spread * Math.sqrt(yield* lostVariance(term)));
  const weight = constants.curve * trust(found.fewest);
  const curvature = (weight * (skewness - found.skewness)) / 6;
  const shift = scale * (curvature - weight * bias);
  return {
    ...shape,
    standardError,
    move: (step) => estimate + shift + standardError * bend(step, curvature),
    noise: 2.5 / Math.sqrt(size),
  };
}

/**
 * Student's t on the jackknife's standard error, bent for the skew of the influence values as Wilson's interval is, and
 * for the bias and curvature that the replicates show. A term that has a textbook interval gets that, rescaled.
 *
 * @see DiCiccio & Efron (1996), "Bootstrap confidence intervals", *Statistical Science* 11, 189–228, for the expansion.
 */
export const jackknifeT = /* @__PURE__ */ factory(
  ORIGIN,
  { kind: "interval", name: "jackknifeT" },
  (): Interval => ({
    name: "jackknife-t",
    *suits(term) {
      const { design, resampler } = term.run;
      const affordable = !resampler.evaluator.leaveOut || design.units * resampler.width <= LIMITS.storedValues / 2;
      if (!term.smooth || !affordable || (yield* isStepped(term))) return undefined;
      return term.textbook
        ? "The statistic has a textbook interval, which is rescaled here by the spread that the jackknife shows."
        : "The statistic is smooth, so this is Student's t on its jackknife standard error, corrected for skew.";
    },
    *fit(term): Steps<Limits> {
      const { standardError, degrees, step, move, noise } = yield* curveOf(term);
      const at = (t: number): number => inRange(term, move(step(t)));
      const doubts = yield* doubtsOf(term);
      const unbounded = noise > 0 ? yield* replicates(term) : undefined;
      const limit = (p: number): number => {
        const { side } = endAt(p);
        // An infinite replicate counts toward its end.
        return unbounded?.infinite && unbounded.quantile(p) === side * Infinity
          ? inRange(term, side * Infinity)
          : at(tQuantile(p, degrees));
      };
      return {
        limit,
        pivot: standardError > 0 && !unbounded?.infinite ? { standardError, degrees, at } : undefined,
        opens: term.derived !== undefined,
        error: (p) => (noise > 0 && Number.isFinite(limit(p)) ? noise * standardError : 0),
        diagnose: (read) =>
          term.textbook || read.every((p) => Number.isFinite(limit(p))) ? doubts : [...doubts, UNSTABLE],
      };
    },
  }),
);
