import { type Jackknife, jackknife, type RunTerm, replicates, type Steps, type Textbook } from "@redeal/core";
import { lostVariance, powerSums } from "@redeal/core/engine";
import { normalQuantile } from "@redeal/distributions";
import { betweenBlocks, serialDegrees } from "@redeal/nonsmooth";
import { asGroups } from "./classes.js";
import { WORTH } from "./constants.js";
import { isFlat } from "./ends.js";
import { correlationsOf, type Provenance, provenanceOf, slopesOf } from "./parents.js";
import { examined } from "./probe.js";
import { project } from "./project.js";
import { bend, byClass, byStratum, type Shape, shapeOf, trust } from "./shape.js";

/** A t interval on a scale that may be curved. */
export interface Curve extends Pick<Shape, "standardError" | "degrees" | "step"> {
  /** The term's value at so many standard errors from its estimate. */
  move(step: number): number;
  /** The Monte Carlo error of a limit, in standard errors. */
  readonly noise: number;
}

/** Student's interval, with no correction. */
function straight({ estimate }: RunTerm, standardError: number, degrees: number, noise = 0): Curve {
  return { standardError, degrees, noise, step: (t) => t, move: (step) => estimate + (step && standardError * step) };
}

/** The design effect if the rows of each unit were copies of one. */
const atWorst = ({ run }: RunTerm): number => run.resampler.job.table.n / run.design.occupied;

/** For a term that is undefined without some unit. That unit's own error never shows, so only a model can bound it. */
function unmeasured(term: RunTerm): Curve {
  const { standardError = Infinity, degrees = 1 } = term.classical?.() ?? {};
  return straight(term, standardError * Math.sqrt(atWorst(term)), Math.min(degrees, term.run.design.occupied - 1));
}

/** The textbook interval, at a score that is multiplied by how far the jackknife departs from the textbook's model. */
function rescaled(
  term: RunTerm,
  shape: Pick<Shape, "standardError" | "allDegrees" | "fewest">,
  textbook: Textbook,
  failed: boolean,
): Curve {
  const { clustered, weighted } = term.run.design;
  const seen = (shape.standardError / textbook.standardError) ** 2;
  const measured = !failed && shape.fewest > 1 && seen > 0 && seen < Infinity;
  // The model says nothing of clusters or weights.
  const worth = clustered || weighted ? 0 : (textbook.worth ?? WORTH);
  // Near a bound, the jackknife has only the few exceptions to go on: Satterthwaite's degrees for the distance to it.
  const room = Math.min(...(term.range ?? [Infinity]).map((end) => Math.abs(end - term.estimate)));
  const evidence = Math.min(shape.fewest, 2 * (room / textbook.standardError) ** 2);
  const weight = measured ? evidence / (evidence + worth) : 0;
  const factor = Math.sqrt(measured ? 1 + weight * (seen - 1) : atWorst(term));
  return {
    standardError: factor * textbook.standardError || shape.standardError,
    degrees: (shape.allDegrees + worth) / weight,
    step: (t) => t,
    move: (step) => (step === 0 ? term.estimate : textbook.limit(step, factor)),
    noise: 0,
  };
}

/** Replicates are cut off at this many standard errors, since a few nearly singular ones can make their moments anything. */
const CUT = 5;

/** The mean, standard deviation and skewness of a term's replicates, about its estimate and in units of `scale`. */
function* momentsOf(term: RunTerm, scale: number): Steps<[number, number, number]> {
  const { values, size } = yield* replicates(term);
  const { sum, squares, cubes } = powerSums(values, term.estimate, scale, CUT);
  const [first, second, third] = [sum / size, squares / size, cubes / size];
  const variance = Math.max(0, second - first * first);
  return [first, Math.sqrt(variance), (third - first * (3 * variance + first * first)) / variance ** 1.5 || 0];
}

/** Corrects a shape for the bias and curvature that the replicates show, and takes their spread if that is larger. */
function* curved(term: RunTerm, shape: Shape, inflation: number): Steps<Curve> {
  const { sd, size } = yield* replicates(term);
  const scale = isFlat(term, shape.standardError) ? sd : shape.standardError;
  const [bias, spread, skewness] = scale > 0 ? yield* momentsOf(term, scale) : [0, 0, 0];
  const standardError =
    inflation * Math.max(shape.standardError, scale * spread * Math.sqrt(yield* lostVariance(term)));
  const weight = trust(shape.fewest);
  const curvature = (weight * (skewness - shape.skewness)) / 6;
  const shift = scale * (curvature - weight * bias);
  return {
    ...shape,
    standardError,
    move: (step) => term.estimate + shift + standardError * bend(step, curvature),
    noise: 2.5 / Math.sqrt(size),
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
  const degrees = Math.min(shape.degrees, term.run.design.degrees);
  return { ...shape, degrees, move, noise: Math.max(...curves.map(({ noise }) => noise)) };
}

/** Whether a term with a textbook interval would need a fresh fit for each row's deletion. Its replicates then serve. */
export function isCostly({ run, index, alone }: RunTerm): boolean {
  return Boolean(run.all[index].textbook) && run.design.iid && !(alone?.part ?? run.resampler).evaluator.leaveOut;
}

/** The textbook interval, rescaled by the replicates' quartiles, which infinite ones leave alone. */
function* byReplicates(term: RunTerm, textbook: Textbook): Steps<Curve> {
  const distribution = yield* replicates(term);
  const { units } = term.run.design;
  const standardError = (distribution.quantile(0.75) - distribution.quantile(0.25)) / (2 * normalQuantile(0.75));
  const curve = rescaled(term, { standardError, allDegrees: units - 1, fewest: units }, textbook, false);
  return { ...curve, noise: (2.3 / Math.sqrt(distribution.size)) * (units / (units + (textbook.worth ?? WORTH))) };
}

/** The curve of a smooth term. */
export function* curveOf(term: RunTerm): Steps<Curve> {
  const { estimate, run, derived } = term;
  const provenance = derived?.from.difference ? undefined : provenanceOf(term);
  if (provenance) return yield* projected(term, provenance);
  const { pooledDegrees, sample } = run.resampler.sampler;
  if (pooledDegrees) {
    const { sd, size } = yield* replicates(term);
    return straight(term, sd, pooledDegrees, Math.sqrt(2 / size));
  }
  const textbook = term.textbook?.(estimate, sample.table.n);
  if (textbook && isCostly(term)) return yield* byReplicates(term, textbook);
  const deletions = yield* jackknife(term);
  const classes = byClass(term, deletions);
  const found = shapeOf(classes ?? byStratum(deletions), deletions.standardError || 1, classes !== undefined);
  const inflation = Math.sqrt(betweenBlocks(run, deletions.influence));
  const shape = {
    ...found,
    standardError: inflation * found.standardError,
    degrees: serialDegrees(Math.min(found.degrees, run.design.degrees), inflation ** 2),
    allDegrees: Math.min(found.allDegrees, run.design.degrees),
  };
  // Within small strata the jackknife runs low, and the replicates do not.
  const stratified = run.design.strata > 1;
  if (textbook) {
    const drawn = stratified ? (yield* replicates(term)).sd * Math.sqrt(yield* lostVariance(term)) : 0;
    const standardError = Math.max(shape.standardError, drawn || 0);
    return rescaled(term, { ...shape, standardError }, textbook, deletions.failed > 0);
  }
  if (deletions.failed > 0) return unmeasured(term);
  const move = classes?.[1] && asGroups(estimate, classes, deletions.standardError || Math.abs(estimate) || 1);
  if (move) return { ...straight(term, (move(1) - move(-1)) / 2, Infinity), move };
  return deletions.linear && !stratified && !run.design.reweighted
    ? { ...straight(term, shape.standardError, shape.degrees), step: shape.step }
    : yield* curved(term, { ...shape, standardError: found.standardError }, inflation);
}
