import {
  checkChoice,
  checkInteger,
  columnOf,
  type Diagnostic,
  factory,
  RedealError,
  type Sample,
  type Sampler,
  type Scheme,
  type Table,
} from "@redeal/core";
import { unitsBetween } from "@redeal/core/engine";
import { optimalLength, outlasts } from "./block-length.js";
import { ORIGIN } from "./origin.js";
import { stationary } from "./stationary.js";

/** The options of {@link blocks}. */
export interface BlockOptions {
  /** Rows in a block; for stationary blocks, their mean. Default: `"auto"`, by the rule of Politis and White. */
  readonly length?: number | "auto";
  /**
   * `"circular"` blocks (the default) wrap round the end, so that every row is drawn equally often. `"moving"` blocks
   * do not. `"stationary"` blocks wrap, and have random lengths.
   */
  readonly type?: "circular" | "moving" | "stationary";
}

const counting = (length: number, value: (i: number) => number): Int32Array =>
  new Int32Array(length).map((_, i) => value(i));

/** The series cut into near-equal blocks that do not overlap: what the jackknife and standard errors work on. */
function cut(table: Table, length: number): Sample {
  const count = Math.round(table.n / length);
  const bounds = counting(count + 1, (i) => Math.round((i * table.n) / count));
  return { table, units: unitsBetween(bounds) };
}

/** Every block of `length` rows. A second stratum of shorter ones brings each resample to exactly n rows. */
function overlapping(table: Table, length: number, wrap: boolean): Sampler["pool"] {
  const { n } = table;
  const rest = n % length;
  const whole = wrap ? n : n - length + 1;
  const count = rest > 0 ? 2 * whole : whole;
  const starts = counting(count, (u) => u % whole);
  const sample: Sample = {
    table,
    rows: wrap ? counting(n + length, (i) => i % n) : undefined,
    units: { starts, ends: starts.map((start, u) => start + (u < whole ? length : rest)) },
    strata: rest > 0 ? Int32Array.of(0, whole, count) : undefined,
  };
  return { sample, draws: rest > 0 ? [(n - rest) / length, 1] : [n / length] };
}

function chooseLength(series: readonly Float64Array[], type: BlockOptions["type"]): number {
  if (series.length === 0) {
    throw new RedealError("INVALID_OPTION", [
      "A block length is chosen from numbers, and none are read. Pass a ",
      { option: "length" },
      ".",
    ]);
  }
  return Math.ceil(Math.max(...series.map((column) => optimalLength(column, type === "stationary"))));
}

const PERSISTENT: Diagnostic = {
  code: "LONG_DEPENDENCE",
  message:
    "Rows half a block apart are still strongly correlated, so the interval may be too narrow. " +
    "Remove a trend or season, take differences, or use longer blocks.",
};

/**
 * Draws runs of consecutive rows, for a stationary series whose rows are in time order. The automatic length is the
 * longest that any of the statistic's columns asks for, and is reported as `result.scheme.blockLength`.
 *
 * @see Künsch (1989), "The jackknife and the bootstrap for general stationary observations", *Annals of Statistics*
 * 17, 1217–1241; Politis & Romano (1994), "The stationary bootstrap", *JASA* 89, 1303–1313.
 */
export const blocks = /* @__PURE__ */ factory(
  ORIGIN,
  { kind: "scheme", name: "blocks", options: ["length", "type"] },
  (options: BlockOptions = {}): Scheme => {
    const { length: asked = "auto", type = "circular" } = options;
    checkChoice({ option: "type" }, type, ["circular", "moving", "stationary"]);
    const automatic = asked === "auto";
    if (!automatic) checkInteger({ option: "length" }, asked, 1);
    return {
      name: `${type} blocks`,
      fit(table, columns) {
        const series = columns.map((name) => columnOf(table, name)).filter((column) => column instanceof Float64Array);
        const length = automatic ? chooseLength(series, type) : asked;
        if (2 * length > table.n) {
          throw new RedealError("BLOCK_TOO_LONG", [
            `A series of ${table.n} rows does not hold two blocks of ${length}. Use a length of at most `,
            `${Math.floor(table.n / 2)}, or `,
            { option: "length", value: "auto" },
            ".",
          ]);
        }
        const sample = cut(table, length);
        const sampler: Sampler =
          type === "stationary"
            ? stationary(sample, length)
            : { sample, kind: "serial", pool: overlapping(table, length, type === "circular") };
        const diagnostics = series.some((column) => outlasts(column, length)) ? [PERSISTENT] : [];
        return { ...sampler, details: { blockLength: length, automatic }, diagnostics };
      },
    };
  },
);
