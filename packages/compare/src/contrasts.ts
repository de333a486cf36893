import type { Traits } from "@redeal/core";

/** How a group's value `b` is set against the baseline's `a`: `b − a`, `b / a`, or `(b − a) / |a|`. */
export type Contrast = "difference" | "ratio" | "lift";

type Range = NonNullable<Traits["range"]>;

/** A contrast's formulas, in the baseline's value `a` and the other group's `b`. */
interface Formulas {
  /** Stands between the groups' names in a term's name. */
  readonly sign: string;
  /** Its value when the groups are equal. */
  readonly nullValue: number;
  value(a: number, b: number): number;
  byBaseline(a: number, b: number): number;
  byOther(a: number): number;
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
    range: (a, b) => (Number.isFinite(b[0] - a[1]) ? [b[0] - a[1], b[1] - a[0]] : undefined),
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
};
