// What the pages keep, and what they and the worker say to each other. Numbers travel as they were typed.

import type { ColumnListing } from "@redeal/io/text";

/** The controls that both pages have. */
export interface Settings {
  statistic: string;
  /** What was typed for the statistic or the model: its `parameter`, and its options by name. */
  typed: Readonly<Record<string, string | undefined>>;
  methods: readonly string[];
  level: string;
  resamples: string;
  seed: string;
}

/** The columns that a task reads, by what each is for. "" is none, or the default where one is needed. */
export interface Chosen {
  columns: readonly string[];
  by: string;
  group: string;
  id: string;
  cluster: string;
  target: string;
  predictors: readonly string[];
}

export interface DataSettings extends Settings, Chosen {
  /** The example that is shown in place of `text`, if any. */
  example: string;
  /** The user's own data, and the name of its file while it is unchanged. */
  text: string;
  file: string;
  /** The reader's options that were set, by name. */
  reading: Readonly<Record<string, string | undefined>>;
  task: "estimate" | "groups" | "paired" | "regress";
  baseline: string;
  contrast: string;
  model: string;
  formula: string;
  standardize: boolean;
  exponentiate: boolean;
}

export interface StudySettings extends Settings {
  /** The preset whose lesson is shown. */
  preset: string;
  population: string;
  n: string;
  trials: string;
}

export type Request = ({ kind: "data" } & DataSettings) | ({ kind: "study" } & StudySettings);

/** A button that sets an option, or that goes to its control if there is no `value`. */
export interface Remedy {
  readonly label: string;
  readonly option: string;
  readonly value?: string;
}

/** An error or a doubt, in the page's words. */
export interface Advice {
  readonly message: string;
  /** The part of a formula that it points at. */
  readonly excerpt?: string;
  readonly remedies: readonly Remedy[];
}

/** A result, in each form in which it is shown or taken away. */
export interface Output {
  /** The level, the resamples and the seed. */
  readonly caption: string;
  readonly html: string;
  readonly svg: string;
  readonly json: string;
  readonly command: string;
  readonly code: string;
  /** The name under which the command and the code read the data. */
  readonly file?: string;
  /** Refusals, and the doubts that a button can settle. */
  readonly advice: readonly Advice[];
}

/** A study in one line, to set beside others. */
export interface Run {
  readonly about: string;
  readonly methods: readonly { readonly method: string; readonly coverage: string; readonly width: string }[];
}

/** What is known so far. Each message from the worker adds to it. */
export interface Report {
  /** The share of the work that is done, where that is known. */
  readonly progress?: number;
  readonly finished?: boolean;
  readonly error?: Advice;
  readonly output?: Output;
  readonly listed?: readonly ColumnListing[];
  /** The groups that a comparison's baseline can be. */
  readonly groups?: readonly string[];
  readonly run?: Run;
}
