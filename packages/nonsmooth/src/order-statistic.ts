import {
  type Diagnostic,
  Distribution,
  diagnostic,
  factory,
  type Interval,
  type Limits,
  type Steps,
} from "@redeal/core";
import { evenlyWeighted } from "@redeal/core/engine";
import { betaCdf } from "@redeal/distributions";
import { effectiveValues } from "./effective-size.js";
import { ORIGIN } from "./origin.js";
import { because, traitOf } from "./requirements.js";
import { solve } from "./solve.js";

/**
 * The rank, from 1 and fractional, of the order statistic of `size` values that exceeds their population's `p`
 * quantile with probability `tail`. Undefined if even the first exceeds it more often.
 */
function rankAt(tail: number, p: number, size: number): number | undefined {
  if ((1 - p) ** size > tail) return undefined;
  const excess = (rank: number): number => betaCdf(1 - p, size + 1 - rank, rank) - tail;
  // Hoeffding's inequality brackets it.
  const reach = 2 + Math.sqrt((-size * Math.log(tail)) / 2);
  return solve(excess, Math.max(1, size * p - reach), Math.min(size, size * p + 2));
}

/** The value at a fractional rank, from 0. Among ties the truth is itself a value, so it steps outward instead. */
export function valueAt(at: (rank: number) => number, rank: number, size: number): number {
  const outer = Math.floor(rank);
  if (outer >= size - 1) return at(size - 1);
  const [from, to] = [at(outer), at(outer + 1)];
  const tied = (outer > 0 && at(outer - 1) === from) || (outer + 2 < size && at(outer + 2) === to);
  return tied ? from : from + (rank - outer) * (to - from);
}

function openEnd(end: string, tail: number, inside: number, dependent: boolean): Diagnostic {
  const needed = Math.ceil(Math.log(tail) / Math.log(inside));
  const rows = dependent ? "independent rows, and these rows are worth fewer" : "rows";
  const remedy =
    inside < 1
      ? `That takes at least ${needed} ${rows}.`
      : ["For an endpoint, use ", { plugin: "min" }, " or ", { plugin: "max" }, "."];
  return diagnostic("OPEN_END", [`The data cannot bound the ${end} end at this level, so it is open. `, remedy]);
}

/**
 * The interval for a quantile between two order statistics, interpolated to meet the level.
 *
 * @remarks It holds for any population, and uses no replicates. An end is open when the sample is too small to bound
 * it. Under clusters or blocks, the ranks are those for the number of independent rows that the data is worth.
 * @see Hutson (1999), "Calculating nonparametric confidence intervals for quantiles using fractional order
 * statistics", *Journal of Applied Statistics* 26, 343–353.
 */
export const orderStatistic = /* @__PURE__ */ factory(
  ORIGIN,
  { kind: "interval", name: "orderStatistic" },
  (): Interval => ({
    name: "order-statistic",
    suits: (term) => because(term, "quantile", "a quantile, so the ends are order statistics"),
    *fit(term): Steps<Limits> {
      const { p, values } = traitOf(term, "quantile", "order-statistic");
      const data = new Distribution(
        term.run.design.weighted ? evenlyWeighted(values, term.run.resampler.job.table.weights) : values,
      );
      const n = data.size;
      const sizeAt = effectiveValues(term, values, n);
      const [least, most] = term.range ?? [-Infinity, Infinity];
      // An upper limit is the lower limit of the mirrored data.
      const end = (confidence: number): number | undefined => {
        const upper = confidence > 0.5;
        const tail = upper ? 1 - confidence : confidence;
        const size = sizeAt(tail);
        const rank = rankAt(tail, upper ? 1 - p : p, size);
        if (rank === undefined) return undefined;
        const at = (inward: number): number => data.at(upper ? n - 1 - inward : inward);
        return valueAt(at, Math.max(0, rank * ((n + 1) / (size + 1)) - 1), n);
      };
      const { clustered, weighted } = term.run.design;
      return {
        limit: (confidence) => end(confidence) ?? (confidence > 0.5 ? most : least),
        error: () => 0,
        diagnose: (read) =>
          read
            .filter((c) => (c > 0.5 ? p ** sizeAt(1 - c) > 1 - c : (1 - p) ** sizeAt(c) > c))
            .map((c) =>
              c > 0.5
                ? openEnd("upper", 1 - c, p, clustered || weighted)
                : openEnd("lower", c, 1 - p, clustered || weighted),
            ),
      };
    },
  }),
);
