import { ofParents } from "@redeal/auto";
import {
  type Evaluator,
  list,
  portable,
  RedealError,
  type Statistic,
  show,
  type Table,
  type Term,
  type Traits,
} from "@redeal/core";
import { ITEM, select } from "@redeal/core/engine";
import { nameIn } from "./by-group.js";
import { type Mapped, shown, smoothOf, withParents } from "./map.js";
import { ORIGIN } from "./origin.js";
import { type Member, sideBySide } from "./together.js";

/** How a group's value `b` is set against the baseline's `a`: `b − a`, `b / a`, `(b − a) / |a|`, or the ratio of their odds. */
export type Contrast = "difference" | "ratio" | "lift" | "odds-ratio";

type Range = NonNullable<Traits["range"]>;

/** A contrast's formulas, in the baseline's value `a` and the other group's `b`. */
export interface Formulas {
  /** Stands between the groups' names in a term's name. */
  readonly sign: string;
  /** Its value when the groups are equal. */
  readonly nullValue: number;
  /** The contrast itself. */
  value(a: number, b: number): number;
  /** Its derivative with respect to `a`. */
  byBaseline(a: number, b: number): number;
  /** Its derivative with respect to `b`. */
  byOther(a: number, b: number): number;
  /** The values that it can take, given those that each group can, if they are known. */
  range(a: Range, b: Range): Range | undefined;
}

/** The formulas of each contrast. */
export const CONTRASTS: Readonly<Record<Contrast, Formulas>> = {
  difference: {
    sign: "-",
    nullValue: 0,
    value: (a, b) => b - a,
    byBaseline: () => -1,
    byOther: () => 1,
    range(a, b) {
      // A group may not show every value that the other does.
      const span = Math.max(a[1], b[1]) - Math.min(a[0], b[0]);
      return Number.isFinite(span) ? [-span, span] : undefined;
    },
  },
  ratio: {
    sign: "/",
    nullValue: 1,
    value: (a, b) => b / a,
    byBaseline: (a, b) => -b / a / a,
    byOther: (a) => 1 / a,
    range: (a, b) => (a[0] >= 0 && b[0] >= 0 ? [0, Number.POSITIVE_INFINITY] : undefined),
  },
  // Dividing by the size keeps a rise positive when the baseline is negative.
  lift: {
    sign: "vs",
    nullValue: 0,
    value: (a, b) => (b - a) / Math.abs(a),
    byBaseline: (a, b) => -b / a / Math.abs(a),
    byOther: (a) => 1 / Math.abs(a),
    range: (a, b) => (a[0] >= 0 && b[0] >= 0 ? [-1, Number.POSITIVE_INFINITY] : undefined),
  },
  "odds-ratio": {
    sign: "odds over",
    nullValue: 1,
    value: (a, b) => (b * (1 - a)) / (a * (1 - b)),
    byBaseline: (a, b) => -b / (1 - b) / a / a,
    byOther: (a, b) => (1 - a) / a / (1 - b) ** 2,
    range: () => [0, Number.POSITIVE_INFINITY],
  },
};

/** The positions of the terms of the baseline and then of the other group, which must be the same terms. */
function halvesOf(both: Evaluator, names: readonly string[]): number[][] {
  const all = shown(both);
  const halves = [all.slice(0, all.length >> 1), all.slice(all.length >> 1)];
  const [first, second] = halves.map((half, k) => half.map((t) => ownName(both.terms[t], names[k])));
  if (String(first) === String(second)) return halves;
  throw new RedealError(
    "INVALID_STATISTIC",
    `The statistic gives ${list(all.map((t) => both.terms[t].name))}. To be compared, groups need the same terms.`,
  );
}

/** The name of a group's term, without the group's. */
export const ownName = ({ name }: Term, group: string): string => name.slice(0, -nameIn("", group).length);

function checkShare({ name, range }: Term): void {
  if (range?.[0] === 0 && range[1] === 1) return;
  const remedy = "Use the mean of a column of 0s and 1s, or compare by ratio.";
  throw new RedealError(
    "OUT_OF_DOMAIN",
    `An odds ratio compares shares from 0 to 1, and ${show(name)} is not known to be one. ${remedy}`,
  );
}

/** Each term of a second group against that of a first, given an evaluator of both whose terms are named by group. */
export function contrastsOf(both: Evaluator, names: readonly string[], contrast: Contrast): Mapped {
  const { sign, nullValue, range, value, byBaseline, byOther } = CONTRASTS[contrast];
  const [first, second] = halvesOf(both, names);
  const label = `${names[1]} ${sign} ${names[0]}`;
  const width = both.terms.length;
  const map = (values: Float64Array, out: Float64Array): void => {
    out[0] = value(values[0], values[1]);
  };
  return {
    terms: first.map((t, j): Term => {
      const [a, b] = [both.terms[t], both.terms[second[j]]];
      if (contrast === "odds-ratio") [a, b].forEach(checkShare);
      return {
        name: first.length > 1 ? `${ownName(a, names[0])}: ${label}` : label,
        smooth: smoothOf([a, b]),
        nullValue,
        range: a.range && b.range && range(a.range, b.range),
        derived: {
          from: {
            parents: [t, second[j]],
            outputs: 1,
            map,
            difference: contrast === "difference",
            intervals: ofParents,
          },
          output: 0,
        },
      };
    }),
    map(values, out) {
      for (let j = 0; j < first.length; j++) out[j] = value(values[first[j]], values[second[j]]);
    },
    jacobian(values, out) {
      for (let j = 0; j < first.length; j++) {
        out[j * width + first[j]] = byBaseline(values[first[j]], values[second[j]]);
        out[j * width + second[j]] = byOther(values[first[j]], values[second[j]]);
      }
    },
    // A formula for one group's standard error knows nothing of its correlation with a paired one.
    independent: both.terms[0].group !== undefined,
  };
}

/** A statistic that has terms for two groups called `names`, as the contrast of the second with the first. @internal */
export function contrasted(groups: Statistic, names: readonly string[], contrast: Contrast): Statistic {
  return portable<Statistic>(ORIGIN, "contrasted", [groups, names, contrast], {
    ...groups,
    prepare(table, context) {
      const both = groups.prepare(table, context);
      return withParents(both, contrastsOf(both, names, contrast));
    },
  });
}

const withItem = (table: Table, names: readonly string[]): readonly string[] =>
  table.columns.has(ITEM) ? [...names, ITEM] : names;

/** A statistic that reads `columns`, on each of several sets of columns of the same rows. Its terms are named by set. @internal */
export function bySet(
  statistic: Statistic,
  columns: readonly string[],
  sets: readonly (readonly string[])[],
  names: readonly string[],
): Statistic {
  const members = sets.map(
    (set): Member => ({
      statistic,
      columns,
      view: (table) => select(table, withItem(table, set), withItem(table, columns)),
    }),
  );
  const namesOf = (each: readonly Evaluator[]): string[][] =>
    each.map(({ terms }, k) => terms.map(({ name }) => nameIn(name, names[k])));
  return portable<Statistic>(ORIGIN, "bySet", [statistic, columns, sets, names], {
    name: statistic.name,
    weighs: true,
    prepare(table, context) {
      if (context.outer?.sampler.kind !== "model") return sideBySide(members, table, context, namesOf);
      const remedy = "Use a scheme that draws rows, clusters or blocks.";
      throw new RedealError("UNSUPPORTED", `A scheme that generates data cannot keep pairs together. ${remedy}`);
    },
  });
}
