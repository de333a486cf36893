import type { Diagnostic } from "@redeal/core";
import type { Span } from "./digits.js";

/** What every figure has. */
interface Titled {
  readonly title: string;
  /** How to read it. */
  readonly caption: string;
  /** The result's diagnostics, for a figure that stands alone. */
  readonly notes?: readonly Diagnostic[];
}

/** An interval with a name, and its numbers as text. */
export interface Bar extends Span {
  readonly name: string;
  readonly label: string;
  /** Whether it is drawn to stand out: it excludes the reference. */
  readonly marked: boolean;
  /** An intercept: it is drawn if it fits, and has no say in the scale. */
  readonly aside?: boolean;
}

/** Intervals one above another on one axis, with a line at any `reference`. */
export interface Forest extends Titled {
  readonly kind: "forest" | "influence";
  readonly bars: readonly Bar[];
  readonly reference?: number;
  /** What the marked and the other bars mean, if any can be marked. */
  readonly legend?: readonly [string, string];
  /** Set for ratios, so that a half and a double are equally far from 1. */
  readonly logarithmic?: boolean;
}

/** One histogram, with intervals under it. The first interval's estimate is marked. */
export interface Spread {
  readonly name: string;
  /** Read only when drawn. NaN marks a failed resample. */
  values(): ArrayLike<number>;
  readonly bars: readonly Bar[];
  readonly reference?: number;
}

/** Histograms of replicates, or of out-of-bag scores. */
export interface Histograms extends Titled {
  readonly kind: "distribution" | "oob";
  readonly panels: readonly Spread[];
}

/** A fitted value and its bands, at one value of a predictor. */
export interface BandPoint extends Span {
  readonly x: number;
  /** The ends for a new observation. */
  readonly prediction?: { readonly lower: number; readonly upper: number };
}

/** A fitted curve in its bands, over the data. */
export interface Band extends Titled {
  readonly kind: "band";
  readonly axes: { readonly x: string; readonly y: string };
  readonly points: readonly BandPoint[];
  readonly data: readonly (readonly [number, number])[];
}

/** A method's coverage in percent, at one size. */
export interface CurvePoint extends Bar {
  readonly x: number;
}

/** Coverage against the sample size or the resamples: a line for each method, and a panel for each setting. */
export interface Curves extends Titled {
  readonly kind: "coverage";
  readonly axis: string;
  readonly level: number;
  readonly panels: readonly { readonly name: string; readonly points: readonly CurvePoint[] }[];
}

/** One trial's interval. */
export interface Trial {
  readonly lower: number;
  readonly upper: number;
  /** `"covered"`, `"refused"`, or the side of a miss. */
  readonly outcome: string;
}

/** The intervals of repeated trials, against the truth. */
export interface Stacks extends Titled {
  readonly kind: "stack";
  readonly panels: readonly {
    readonly name: string;
    readonly truth: number;
    intervals(): readonly Trial[];
  }[];
}

/** Replicates against the quantiles of a normal distribution. */
export interface Quantiles extends Titled {
  readonly kind: "quantiles";
  readonly panels: readonly Pick<Spread, "name" | "values">[];
}

/** A picture, as data. */
export type Figure = Forest | Histograms | Band | Curves | Stacks | Quantiles;

/** A column of a table. */
export interface Column {
  readonly title: string;
  readonly cells: readonly string[];
  /** Whether it helps the first column to name a row. */
  readonly naming?: boolean;
  /** Whether it holds remarks, which a page wraps and a narrow terminal leaves out. */
  readonly prose?: boolean;
  /** Numbers line up on the right. */
  readonly numeric?: boolean;
  /** Whether a narrow terminal may leave it out. */
  readonly optional?: boolean;
  /** Whether it follows from the others, so that a phone, which cannot continue a table below, may leave it out. */
  readonly derived?: boolean;
}

/** A table whose first column names its rows. */
export interface Table {
  readonly kind: "table";
  readonly columns: readonly Column[];
  /** A bar for each row. */
  readonly forest?: Forest;
}

/** A part of a document. Its text is raw: each renderer escapes it. */
export type Block =
  | { readonly kind: "heading" | "verdict" | "sentence"; readonly text: string }
  | { readonly kind: "notes"; readonly notes: readonly Diagnostic[] }
  /** An `extra` one is left out of the terminal. */
  | { readonly kind: "figure"; readonly figure: Figure; readonly extra?: boolean }
  | Table;

/** A row of unrounded values, for a program to read. */
export type Fields = Readonly<Record<string, string | number | boolean | undefined>>;

/** A result as every format shows it. */
export interface Summary {
  readonly title: string;
  /** What was resampled, and how often. */
  readonly subtitle: string;
  /** The answer in plain words, a paragraph for each part. */
  readonly findings: readonly string[];
  /** One sentence on how to read its numbers. */
  readonly meaning: string;
  readonly blocks: readonly Block[];
  /** The figures that can stand alone, the most fitting first. */
  readonly plots: readonly Figure[];
  readonly seed: string;
  readonly records: readonly Fields[];
}
