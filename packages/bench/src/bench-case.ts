import * as redeal from "redeal";
import type { Columns } from "./bench-data.js";

/** One line of the benchmark. Every call has default options, but for its seed and what the line names. */
export interface Case {
  readonly name: string;
  readonly data: (n: number) => Columns;
  readonly rows: number;
  /** The least ratio to the fastest peer that the project promises. Default: 1.5. */
  readonly target?: number;
  /** Default: 9,999. */
  readonly resamples?: number;
  ours(data: Columns, options: { resamples: number; seed: number }): unknown;
  /** The job in `peers/jobs.py`, and its argument; or "R", and a job in `peers/serve.R`. */
  readonly peer?: readonly [job: string, name?: string];
  /** A peer in JavaScript. */
  script?(data: Columns, resamples: number): unknown;
}

/** The call of `bootstrap` on a statistic. */
export const on =
  (statistic: redeal.Statistic | redeal.PlainFunction, more: Partial<redeal.BootstrapOptions> = {}): Case["ours"] =>
  (data, options) =>
    redeal.bootstrap(data, statistic, { ...options, ...more });

/** The call of `regress` on the column `y`. */
export const fitting =
  (model: redeal.Regressor, scheme?: redeal.Scheme): Case["ours"] =>
  (data, options) =>
    redeal.regress(data, { ...options, target: "y", model, scheme });
