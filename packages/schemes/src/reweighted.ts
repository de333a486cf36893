import { type DrawnSums, type Random, type Sample, type Sampler, strataOf, unitCount } from "@redeal/core";
import {
  HEAP,
  type Kinds,
  kindsOf,
  Reusable,
  rescaleInto,
  sumOf,
  totalsByUnit,
  weightedSums,
} from "@redeal/core/engine";

/** The law of a unit's weight. */
export interface Weighing {
  readonly law: "exponentials" | "poissons";
  /** The law of the sum of so many. */
  total(source: () => number, units: number): number;
  /** Whether each stratum's weights are then scaled to add up to its units. */
  readonly normalised: boolean;
}

/** About how many weights are drawn at once, if a resample has fewer. */
const AT_ONCE = 2048;

/** Finishes the weights of units, or of kinds of them. False if all are 0, which happens only below about ten units. */
function settle({ normalised }: Weighing, weights: Float64Array, bounds: Int32Array, strata: Int32Array): boolean {
  for (let h = 0; normalised && h + 1 < bounds.length; h++) {
    const scale = (strata[h + 1] - strata[h]) / sumOf(weights, bounds[h], bounds[h + 1]);
    rescaleInto(weights, scale, 0, weights, bounds[h], bounds[h + 1]);
  }
  return normalised || weights.some(Boolean);
}

/** Sums from a weight for each kind of equal units. */
function byKinds(
  sample: Sample,
  totals: Float64Array[],
  kinds: Kinds,
  weigh: NonNullable<Sampler["weighKinds"]>,
): DrawnSums {
  const features = totals.map((values) => Float64Array.from(kinds.firsts, (unit) => values[unit]));
  const weights = new Float64Array(kinds.sizes.length);
  const draw = (random: Random, out: Float64Array): void => {
    weigh(random, kinds, weights);
    weightedSums(features, weights, out);
    if (!sample.units) out[features.length] = sumOf(weights);
  };
  return { batch: 1, cost: weights.length, draw };
}

/** Sums from a weight for each unit of one stratum. Scaling the sums spares scaling the weights. */
function byUnits(sample: Sample, totals: Float64Array[], { law, normalised }: Weighing): DrawnSums {
  const units = unitCount(sample);
  const batch = Math.ceil(AT_ONCE / units);
  const all = new Float64Array(batch * units);
  const each = Array.from({ length: batch }, (_, r) => all.subarray(r * units, (r + 1) * units));
  const features = [...totals, new Float64Array(units).fill(1)];
  const [sums, width] = [new Float64Array(features.length), features.length - Number(sample.units !== undefined)];
  const draw = (random: Random, out: Float64Array): void => {
    random.fill(all, law);
    for (let r = 0; r < batch; r++) {
      weightedSums(features, each[r], sums);
      while (sums[totals.length] === 0) weightedSums(features, random.fill(each[r], law), sums);
      const scale = normalised ? units / sums[totals.length] : 1;
      for (let j = 0; j < width; j++) out[r * width + j] = sums[j] * scale;
    }
  };
  return { batch, cost: units, draw };
}

/** A sampler whose resamples give each of its units a random weight. */
export function reweighted(sampler: Sampler, weighing: Weighing): Sampler {
  const { sample } = sampler;
  const { law, total } = weighing;
  const strata = strataOf(sample);
  const resample = { ...sample, weights: new Float64Array(unitCount(sample)) };
  const singles = new Reusable<Float64Array>(Float64Array);
  const weighKinds: NonNullable<Sampler["weighKinds"]> = (random, { sizes, strata: bounds }, out) => {
    const loose = singles.sized(sizes.reduce((sum, size) => sum + (size < HEAP ? size : 0), 0));
    const source = (): number => random.next();
    do {
      random.fill(loose, law);
      for (let kind = 0, at = 0; kind < sizes.length; kind++) {
        if (sizes[kind] >= HEAP) out[kind] = total(source, sizes[kind]);
        else {
          out[kind] = sumOf(loose, at, at + sizes[kind]);
          at += sizes[kind];
        }
      }
    } while (!settle(weighing, out, bounds, strata));
  };
  return {
    ...sampler,
    kind: "weights",
    weighKinds,
    draw(random) {
      while (!settle(weighing, random.fill(resample.weights, law), strata, strata));
      return resample;
    },
    sums(features) {
      const totals = totalsByUnit({ features }, sample);
      const kinds = kindsOf(totals, strata, HEAP);
      if (kinds) return byKinds(sample, totals, kinds, weighKinds);
      return strata.length === 2 ? byUnits(sample, totals, weighing) : undefined;
    },
  };
}
