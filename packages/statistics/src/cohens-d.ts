import {
  centre,
  labelsOf,
  list,
  type Named,
  numbersOf,
  type Preparation,
  RedealError,
  type Statistic,
  show,
  type Textbook,
} from "@redeal/core";
import { meanOf, times } from "@redeal/core/engine";
import { defineSums, type Form, type Reader, statistic } from "./define.js";
import { checkFound, indicator, type Label, labelOption } from "./labels.js";
import { beyondRounding, centreLike } from "./numerics.js";

/** The options of {@link cohensD}. */
export interface CohensDOptions {
  /** The group whose mean is subtracted. Default: the first in alphabetical or numeric order. */
  readonly baseline?: Label;
}

/** The pooled sum of squares, from each group's size and sum and then the sum of all squares. */
function squaresWithin(sums: Float64Array, weight: number): number {
  const between = sums[2] * (sums[2] / sums[0]) + sums[3] * (sums[3] / sums[1]);
  return beyondRounding(sums[4] - between, sums[4], weight);
}

/**
 * The interval for normal groups with one variance, on the scale where the effect's own variance is constant.
 *
 * @see Hedges & Olkin (1985), *Statistical Methods for Meta-Analysis*, ch. 5.
 */
function stabilised(d: number, share: number, rows: number): Textbook {
  const [byMeans, bySpread] = [1 / (rows * share * (1 - share)), 1 / (2 * rows)];
  const bend = Math.sqrt(byMeans / bySpread);
  return {
    standardError: Math.sqrt(byMeans + bySpread * d * d),
    limit: (z, factor) => bend * Math.sinh(Math.asinh(d / bend) + z * factor * Math.sqrt(bySpread)),
  };
}

function effectForm(values: Float64Array, inBaseline: Float64Array): Form {
  const x = centre(values);
  const expand = (centred: Float64Array, first: Float64Array): Float64Array[] => {
    const second = first.map((member) => 1 - member);
    return [first, second, times(first, centred), times(second, centred), times(centred, centred)];
  };
  const gapOf = (sums: Float64Array): number => sums[3] / sums[1] - sums[2] / sums[0];
  return {
    traits: { nullValue: 0, classes: inBaseline, textbook: (d, rows) => stabilised(d, meanOf(inBaseline), rows) },
    features: expand(x.values, inBaseline),
    featuresOf: (other, first) => expand(centreLike(x, other), first),
    combine(sums, weight, out) {
      const squares = squaresWithin(sums, weight);
      const defined = sums[0] > 0 && sums[1] > 0 && squares > 0 && weight > 2;
      out[0] = defined ? gapOf(sums) * Math.sqrt((weight - 2) / squares) : Number.NaN;
    },
    gradient(sums, weight, out) {
      const squares = squaresWithin(sums, weight);
      const byGap = Math.sqrt((weight - 2) / squares);
      const d = gapOf(sums) * byGap;
      out[4] = -d / (2 * squares);
      out[5] = d / (2 * (weight - 2));
      for (let group = 0; group < 2; group++) {
        const mean = sums[2 + group] / sums[group];
        const byMean = (group === 0 ? -byGap : byGap) / sums[group];
        out[2 + group] = byMean - 2 * mean * out[4];
        out[group] = mean * (mean * out[4] - byMean);
      }
    },
  };
}

function groupReader(context: Preparation, chosen: Label | undefined): Reader {
  const [value, group] = context.columns;
  const own = labelsOf(context.sample.table, group).levels;
  // The other group might yet come first in order. Only a stream's first part chooses, and only it is asked for more.
  const unsettled = chosen === undefined && own.length === 1;
  const baseline = chosen ?? own[0];
  const seen = new Set<string>();
  return (table) => {
    for (const level of table === context.sample.table ? own : labelsOf(table, group).levels) seen.add(level);
    if (seen.size > 2) {
      const found = `column ${show(group)} holds ${list([...seen])}`;
      throw new RedealError("OUT_OF_DOMAIN", `cohensD needs two groups, but ${found}. The group comes second.`);
    }
    if (unsettled && seen.size === 2) {
      const found = `The stream starts with only ${show(baseline)} in column ${show(group)}`;
      throw new RedealError("INVALID_OPTION", [`${found}. Name a group as the `, { option: "baseline" }, "."]);
    }
    const inBaseline = indicator(table, group, baseline);
    if (table === context.sample.table) checkFound(inBaseline, baseline, group, context);
    return [numbersOf(table, value), inBaseline];
  };
}

/**
 * Cohen's d for two independent groups: the other group's mean less the baseline's, over the pooled standard
 * deviation (divisor n − 2). Stratify by the group to keep the group sizes fixed.
 *
 * @see Cohen (1988), *Statistical Power Analysis for the Behavioral Sciences*, ch. 2.
 */
export const cohensD = /* @__PURE__ */ statistic(
  { name: "cohensD", title: "Cohen's d", columns: { value: "number", group: "label" }, options: ["baseline"] },
  <C extends string>(value?: C, group?: C, options: CohensDOptions = {}): Statistic<Named<C>> => {
    const baseline = labelOption(options, "baseline");
    return defineSums("cohensD", [value, group], effectForm, (context) => groupReader(context, baseline));
  },
);
