import {
  numbersOf,
  portable,
  type Sample,
  type Sampler,
  type Scheme,
  strataOf,
  type Table,
  unitCount,
  withColumn,
} from "@redeal/core";
import { counting, gather, lazy, sortByLabel, unitLabel, unitOfRows, unitsBetween } from "@redeal/core/engine";
import { ORIGIN } from "./origin.js";

/** The column that holds each row's place in the whole design's table. No column of a user's has such a name. */
const PLACE = "\0place";

/**
 * A stratum keeps at most this many units for each that the domain touches, so that many small domains do not each cost as
 * much as all the data. The others would add at most 1/32 to a total's variance, and far less to that of a mean.
 */
const MOST_PER_TOUCHED = 32;

/** A design's sampler, with the unit of each row and the stratum of each unit. */
interface Frame {
  readonly whole: Sampler;
  readonly unitOf: Int32Array;
  readonly stratumOf: Int32Array;
}

function frameOf(whole: Sampler): Frame {
  const { sample } = whole;
  const [unitOf, stratumOf] = [unitOfRows(sample), new Int32Array(unitCount(sample))];
  const bounds = strataOf(sample);
  for (let h = 1; h < bounds.length; h++) stratumOf.fill(h - 1, bounds[h - 1], bounds[h]);
  return { whole, unitOf, stratumOf };
}

/** The units of each stratum that holds any of `touched`, which ascend, and where each such stratum ends among them. */
function unitsAround(touched: Int32Array, { whole, stratumOf }: Frame): [units: Int32Array, strata: Int32Array] {
  const [bounds, units, strata] = [strataOf(whole.sample), [] as number[], [0]];
  for (let i = 0, end = 0; i < touched.length; strata.push(units.length)) {
    const h = stratumOf[touched[i]];
    while (end < touched.length && touched[end] < bounds[h + 1]) end++;
    // A scheme that reweights normalises over all of a stratum.
    let spare = whole.draw ? Infinity : (MOST_PER_TOUCHED - 1) * (end - i);
    for (let unit = bounds[h]; spare > 0 && unit < bounds[h + 1]; unit++) {
      units.push(unit);
      if (unit === touched[i]) i++;
      else spare--;
    }
    while (i < end) units.push(touched[i++]);
  }
  return [Int32Array.from(units), Int32Array.from(strata)];
}

/** The design's units, each with only its rows that are in `table`. Strata that have none add nothing, and go. */
function narrowed(frame: Frame, table: Table): Sampler {
  const { whole, unitOf } = frame;
  const owners = Int32Array.from(numbersOf(table, PLACE), (place) => unitOf[place]);
  const touched = owners.toSorted().filter((unit, i, all) => unit !== all[i - 1]);
  const [kept, strata] = unitsAround(touched, frame);
  const places = new Map<number, number>();
  for (let k = 0; k < kept.length; k++) if (kept[k] === touched[places.size]) places.set(kept[k], k);
  const { rows, bounds } = sortByLabel({ codes: owners.map((unit) => places.get(unit) as number), levels: kept });
  const single = !whole.sample.units && kept.length === table.n;
  const sample: Sample = { table, rows, units: single ? undefined : unitsBetween(bounds), strata };
  const resample = lazy(() => ({ ...sample, weights: new Float64Array(kept.length) }));
  const draw: Sampler["draw"] = (random, replicate) => {
    gather(whole.draw?.(random, replicate).weights as Float64Array, kept, resample().weights);
    return resample();
  };
  return {
    sample,
    kind: whole.kind,
    draw: whole.draw && draw,
    label: (unit) => unitLabel(whole, kept[unit]),
    details: whole.sample.strata && { strata: strata.length - 1 },
  };
}

/** Whether a sampler draws or reweights its own units, so that a part of the rows can follow its resamples. */
export const hasDomains = ({ pool, draw, kind }: Sampler): boolean => !pool && (!draw || kind === "weights");

/** Whether a scheme is that of a larger table than the one it is fitted to. */
export const isPartial = ({ columns }: Scheme): boolean => columns?.includes(PLACE) ?? false;

/** Some `rows` of a design's table, marked for {@link domainsOf}. @internal */
export function withPlaces(table: Table, rows: Int32Array = counting(table.n)): Table {
  return withColumn(table, PLACE, Float64Array.from(rows));
}

/**
 * A scheme for any part of `table`, whose resamples have the law of that part of the whole design's. A unit with no row
 * in the part is still drawn, so the part's size varies as it would from one survey to the next.
 *
 * @param fitted - The scheme on `table`, if it has been fitted.
 * @see Korn & Graubard (1999), *Analysis of Health Surveys*, Wiley: subpopulations.
 * @internal
 */
export function domainsOf(scheme: Scheme, table: Table, columns: readonly string[], fitted?: Sampler): Scheme {
  const frame = lazy(() => frameOf(fitted ?? scheme.fit(table, columns)));
  return portable(ORIGIN, "domainsOf", [scheme, table, columns], {
    ...scheme,
    columns: [...(scheme.columns ?? []), PLACE],
    fit: (part) => narrowed(frame(), part),
  });
}
