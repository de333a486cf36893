import {
  checkChoice,
  type Diagnostic,
  factory,
  type Imposed,
  type Interval,
  jackknife,
  type Limits,
  portable,
  Random,
  RedealError,
  type RunTerm,
  type Steps,
  show,
  unitCount,
} from "@redeal/core";
import { childKey, type Pass } from "@redeal/core/engine";
import { endAt } from "./ends.js";
import { invert } from "./invert.js";
import { moverOf } from "./mover.js";
import { ORIGIN } from "./origin.js";
import { provenanceOf } from "./parents.js";
import { byClass } from "./shape.js";

/** The options of {@link wildRestricted}. */
export interface WildRestrictedOptions {
  /** Default: `"rademacher"`, or `"webb"` with under 10 units, where two signs make too few resamples. */
  readonly weights?: "rademacher" | "webb";
}

const MULTIPLIERS = {
  rademacher: [1, -1],
  webb: [0.5, 1, 1.5].flatMap((square) => [Math.sqrt(square), -Math.sqrt(square)]),
};
const FEW_UNITS = 10;
/** With fewer units the resamples are too few to trust. With more, the jackknife's t does as well, and costs less. */
const SUITED = { least: 6, most: 50 };
/** Each term refits every column in every resample. The default stops at this many of both, counting at least 5 terms. */
const AFFORDABLE = 1000;
/** The child of a run's key that the multipliers come from. Core's own are below it. */
const STREAM = 16;

const CANNOT_REJECT: Diagnostic = {
  code: "CANNOT_REJECT",
  message:
    "Too few clusters bear on it for the test to rule out any value at this level, so the interval is open. Lower the " +
    "level, or get more clusters.",
};

const ONE_UNIT: Diagnostic = {
  code: "CANNOT_REJECT",
  message:
    "It rests on a single cluster, as when only one is treated. That cluster's own error never shows, so the test can " +
    "rule out no value, and the interval is open.",
};

/** Writes a resample's t statistic as a function of the shift s in the null: (n₀ + n₁ s) / √(a + 2 b s + c s²). */
function writeTest(
  { refit }: Imposed,
  multipliers: Float64Array,
  errors: Float64Array[],
  out: Float64Array,
  at: number,
) {
  const [level, slope] = errors;
  out[at] = refit(multipliers, 0, level);
  out[at + 1] = refit(multipliers, 1, slope);
  out.fill(0, at + 2, at + 5);
  for (let unit = 0; unit < level.length; unit++) {
    out[at + 2] += level[unit] * level[unit];
    out[at + 3] += level[unit] * slope[unit];
    out[at + 4] += slope[unit] * slope[unit];
  }
}

/** One term's test in each resample or, for `"all"`, under each pattern of signs but their mirror images. @internal */
export function imposedPass(index: number, weights: "rademacher" | "webb" | "all"): Pass {
  return portable(ORIGIN, "imposedPass", [index, weights], {
    name: `wild tests(${index}, ${weights})`,
    open({ evaluator, sampler, job }) {
      const imposed = evaluator.terms[index].imposed?.prepare() as Imposed;
      const multipliers = new Float64Array(unitCount(sampler.sample));
      const errors = [multipliers.slice(), multipliers.slice()];
      const random = new Random(childKey(job.key, STREAM));
      const values = weights === "all" ? undefined : Float64Array.from(MULTIPLIERS[weights]);
      return {
        width: 5,
        rows: values ? undefined : 2 ** (multipliers.length - 1),
        cost: multipliers.length,
        // biome-ignore lint/correctness/useYield: a linear fit never waits
        *fill(start, end, out): Steps<void> {
          for (let row = start; row < end; row++) {
            if (values) random.restart(row).pick(values, multipliers);
            else for (let unit = 0; unit < multipliers.length; unit++) multipliers[unit] = 1 - 2 * ((row >> unit) & 1);
            writeTest(imposed, multipliers, errors, out, 5 * (row - start));
          }
        },
      };
    },
  } satisfies Pass);
}

/** Whether the scheme's units are independent of each other, and alike in no known way. */
const isPlain = ({ run: { design } }: RunTerm): boolean => !design.serial && design.strata === 1;

function* limitsOf(term: RunTerm, chosen: WildRestrictedOptions["weights"]): Steps<Limits> {
  const { run, estimate } = term;
  const { units } = run.design;
  if ((yield* jackknife(term)).failed > 0)
    return { limit: (p) => endAt(p).side * Infinity, error: () => 0, diagnose: () => [ONE_UNIT] };
  const weights = chosen ?? (units < FEW_UNITS ? "webb" : "rademacher");
  const exact = weights === "rademacher" && 2 ** (units - 1) <= run.resamples;
  const { scale, errors } = (term.imposed as NonNullable<RunTerm["imposed"]>).prepare();
  const error = Math.sqrt(errors.reduce((sum, share) => sum + share * share, 0));
  const pass = imposedPass(term.index, exact ? "all" : weights);
  const reach = yield* run.once(`inverted ${pass.name}`, function* () {
    return error > 0 ? invert(yield* run.pass(pass), error, exact) : (): number => 0;
  });
  const limit = (p: number): number => {
    const { side, tail } = endAt(p);
    return estimate + side * scale * reach(-side, 2 * tail);
  };
  return {
    limit,
    ...(exact && { error: () => 0 }),
    diagnose: (read) => (read.every((p) => Number.isFinite(limit(p))) ? [] : [CANNOT_REJECT]),
  };
}

/**
 * The wild cluster bootstrap-t with the null imposed, inverted: the values of a least-squares coefficient that this test
 * does not reject. It is made for few clusters, and is open where they cannot reject any.
 *
 * @remarks It takes the scheme's units, and makes resamples of its own: every pattern of signs, if those are no more than
 * twice the resamples asked for.
 * @see Roodman, MacKinnon, Nielsen & Webb (2019), "Fast and wild: bootstrap inference in Stata using boottest", *The Stata
 * Journal* 19, 4–60.
 * @see MacKinnon, Nielsen & Webb (2023), "Fast and reliable jackknife and bootstrap methods for cluster-robust inference",
 * *Journal of Applied Econometrics* 38, 671–694.
 */
export const wildRestricted = /* @__PURE__ */ factory(
  ORIGIN,
  { kind: "interval", name: "wildRestricted", options: ["weights"] },
  ({ weights }: WildRestrictedOptions = {}): Interval => {
    if (weights !== undefined) checkChoice("weights", weights, Object.keys(MULTIPLIERS));
    const interval: Interval = {
      name: "wild-restricted",
      *suits(term) {
        const { generated, clustered, units } = term.run.design;
        if (!(term.imposed && generated && clustered && isPlain(term)) || units < SUITED.least || units > SUITED.most)
          return undefined;
        if (term.imposed.size() * Math.max(term.run.terms.length, 5) > AFFORDABLE) return undefined;
        // It covers too little where a few treated clusters vary more than the rest.
        if (byClass(term, yield* jackknife(term))) return undefined;
        if (!Number.isFinite((yield* limitsOf(term, weights)).limit(0.975))) return undefined;
        return "It is a least-squares coefficient under a few wild clusters, so this inverts the bootstrap-t with the null imposed.";
      },
      *fit(term) {
        if (provenanceOf(term)?.parents.length === 1) return yield* moverOf(interval).fit(term);
        if (term.imposed && isPlain(term)) return yield* limitsOf(term, weights);
        const cause = term.imposed ? "this scheme has strata or blocks" : `${show(term.name)} is not one`;
        throw new RedealError(
          "UNSUPPORTED",
          `The wild-restricted interval is for least-squares coefficients on independent clusters or rows, and ${cause}. Use the default interval.`,
        );
      },
    };
    return interval;
  },
);
