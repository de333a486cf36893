// What the page and the worker say to each other. Numbers travel as they were typed, and the worker checks them.

import type { CoverageRow, Study, TrialInterval } from "@redeal/coverage";
import type { BootstrapResult } from "@redeal/report";
import type { READING } from "./choices.js";

/** The controls that both pages have. */
export interface Settings {
  statistic: string;
  /** What was typed for the statistic: its `parameter`, and its options by name. */
  typed: Readonly<Record<string, string | undefined>>;
  methods: readonly string[];
  level: string;
  resamples: string;
  seed: string;
}

export interface DataRequest extends Settings {
  kind: "data";
  source: string | File;
  /** The columns chosen so far. One that the data lacks is replaced. */
  columns: readonly string[];
  reading: Record<keyof typeof READING | "skip", string>;
}

export interface StudyRequest extends Settings {
  kind: "study";
  population: string;
  n: string;
  trials: string;
}

/** One method's result, or why it gave none. */
export interface Fit {
  readonly method: string;
  readonly result?: BootstrapResult;
  readonly refusal?: string;
}

/** What is known so far. Each message from the worker adds to it. */
export interface Report {
  /** The share of the work that is done, where that is known. */
  readonly progress?: number;
  readonly finished?: boolean;
  readonly error?: string;
}

export interface DataReport extends Report {
  readonly names?: readonly string[];
  readonly columns?: readonly string[];
  readonly notes?: readonly string[];
  readonly fits?: readonly Fit[];
  readonly replicates?: Float64Array;
}

/** A study as a structured clone, which loses its rows' methods. */
export interface StudySoFar extends Omit<Study, "rows"> {
  readonly rows: readonly Omit<CoverageRow, "intervals">[];
}

export interface StudyReport extends Report {
  readonly study?: StudySoFar;
  /** The study when its first trials were in, with each row's intervals. It is sent only while they change. */
  readonly stack?: { readonly study: StudySoFar; readonly intervals: readonly (readonly TrialInterval[])[] };
}
