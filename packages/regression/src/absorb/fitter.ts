import type { Deleter, Fitter, Perturbation, Sample, TrainingColumns, Traits, UnitFitter } from "@redeal/core";
import { lazy, times } from "@redeal/core/engine";
import { addColumns, Matrix } from "@redeal/kernels";
import type { Predictors } from "../design.js";
import { isEven } from "../least-squares.js";
import { largest } from "../normal-equations.js";
import { dot } from "../whiten.js";
import { ByRows } from "./by-rows.js";
import { type Factor, ownersOf, totalsOf } from "./factors.js";
import { imposing } from "./imposed.js";
import { dummiesOf, MOST_PRODUCTS, placeOf, UnitProducts } from "./unit-products.js";
import { Within } from "./within.js";

/** Demeaning one value again costs about as much as this many products in the SIMD loops. */
const DEMEANING = 200;

/** The units' products, if they fit in memory and beat demeaning again. */
function productsFor(within: Within, units: Factor): UnitProducts | undefined {
  const dummies = dummiesOf(within.factors, units);
  const held = units.count * placeOf(dummies + within.width, 0);
  const repays = held + dummies ** 3 / 6 <= DEMEANING * within.weights.length * within.width;
  return repays && held <= MOST_PRODUCTS ? new UnitProducts(within, units, dummies) : undefined;
}

/** Each unit's count, if all its rows have that one. */
function countsByUnit({ codes, count }: Factor, counts: Float64Array): Float64Array | undefined {
  const own = new Float64Array(count);
  for (let i = 0; i < codes.length; i++) own[codes[i]] = counts[i];
  for (let i = 0; i < codes.length; i++) if (own[codes[i]] !== counts[i]) return undefined;
  return own;
}

/** The slopes when each unit's errors, times a multiplier, are added to a centre: one sum for each unit. */
function perturbed(within: Within, y: Float64Array, { centre, errors }: Perturbation, units: Factor) {
  const { weights, scale, columns } = within;
  const basis = columns.slice(0, -1);
  const shift = y.map((value, i) => weights[i] * (columns[basis.length][i] + (centre[i] - value) / scale));
  const base = basis.map((column) => dot(column, shift));
  const weighed = errors.map((error, i) => (weights[i] * error) / scale);
  const effects = new Matrix(basis.map((column) => totalsOf(units, weighed, column)));
  const step = new Float64Array(basis.length);
  return (multipliers: Float64Array, out: Float64Array): void => {
    const sums = effects.cross(multipliers);
    for (let j = 0; j < step.length; j++) step[j] = base[j] + sums[j];
    within.write(out, step);
  };
}

/** The `classes` of a slope, in which a row that has no bearing on it, such as a level's only one, is in neither. */
function classesOf({ columns, weights }: Within, whitened: Float64Array, own?: Float64Array): Float64Array | undefined {
  const bearing = new Float64Array(weights.length);
  addColumns(bearing, columns.slice(0, -1), whitened);
  const least = 1e-12 * largest(bearing);
  let idle = 0;
  for (let i = 0; i < bearing.length; i++) {
    const isIdle = Math.abs(bearing[i]) <= least;
    idle += Number(isIdle);
    bearing[i] = isIdle ? 2 : own ? own[i] : 1;
  }
  return idle > 0 ? bearing : own;
}

/** Least squares with fixed effects. It applies the sampling weights itself, so it is given counts. It predicts nothing. */
export function withinFitter(
  data: TrainingColumns & Partial<Predictors>,
  sample: Sample,
  absorb: readonly string[],
): Fitter {
  const within = new Within(data, sample.table, absorb);
  const owners = lazy(() => ownersOf(sample));
  const byRows = lazy(() => new ByRows(within, data.y));
  const products = lazy(() => {
    const units = sample.units && owners();
    return units && productsFor(within, units);
  });
  const unknown = lazy(() => new Float64Array(data.y.length).fill(Number.NaN));
  const size = lazy(() => dummiesOf(within.factors, owners() as Factor) + data.x.length);
  const impose = imposing(() => within, sample);

  const fit: Fitter["fit"] = (counts, y, out) => {
    if (y === data.y && isEven(counts)) return void within.write(out);
    const byUnit = y === data.y && products() && countsByUnit(owners() as Factor, counts);
    return byUnit ? within.solve((products() as UnitProducts).gram(byUnit), out) : byRows().fit(counts, y, out);
  };
  const withoutUnits = (counts: Float64Array, y: Float64Array): Deleter => {
    const [units, kept] = [owners() as Factor, counts.slice()];
    const byUnit = y === data.y ? countsByUnit(units, counts) : undefined;
    const without = byUnit && products()?.without(byUnit);
    const sizes = totalsOf(units, new Float64Array(y.length).fill(1));
    return (rows, count, out) => {
      const unit = units.codes[rows[0]];
      // A block of a series may start anywhere.
      const whole = without && count === sizes[unit] && units.codes[rows[count - 1]] === unit;
      if (whole) return void within.solve(without(unit), out);
      const fewer = kept.slice();
      for (let i = 0; i < count; i++) fewer[rows[i]]--;
      byRows().fit(fewer, y, out);
    };
  };
  const withoutRows = within.factors.length === 1 && !sample.units;
  return {
    fit,
    byUnits(): UnitFitter | undefined {
      const known = products();
      const fit: UnitFitter["fit"] = (weights, out) => within.solve((known as UnitProducts).gram(weights), out);
      return known && { fit, size: 0, scale: within.scale, squares: unknown, row: unknown };
    },
    perturbed: (by, over) => perturbed(within, data.y, by, ownersOf(over) as Factor),
    predict: unknown,
    leaveOut: withoutRows ? (counts, y) => byRows().leaveOut(counts, y) : products() && withoutUnits,
    traits(contrast): Traits {
      if (contrast[0] !== 0) return {};
      const whitened = within.whitenedContrast(contrast);
      const classical = (): ReturnType<NonNullable<Traits["classical"]>> => {
        const [residuals, degrees] = [within.columns[within.width - 1], Math.max(1, within.degrees)];
        const variance = dot(residuals, times(residuals, within.weights)) / degrees;
        return { standardError: Math.sqrt(variance) * Math.hypot(...whitened), degrees };
      };
      const classes = classesOf(within, whitened, data.classesOf?.(contrast.indexOf(1) - 1));
      return { smooth: true, classical, classes, imposed: { size, prepare: () => impose(whitened) } };
    },
  };
}
