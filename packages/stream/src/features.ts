import { type Evaluator, Random, RedealError, type Statistic, type Sums, type Table, type Term } from "@redeal/core";
import { evaluatorOf, type Key, stackTables } from "@redeal/core/engine";

/** What holds of a term over two stretches of rows, given what holds of each. */
function merge(a: Term, b: Term | undefined): Term {
  const [first, second] = [a.proportion, b?.proportion];
  const alike = first && second && String(first.between) === String(second.between);
  return {
    ...withoutRows(a),
    range: a.range && b?.range && [Math.min(a.range[0], b.range[0]), Math.max(a.range[1], b.range[1])],
    proportion: alike
      ? { ...first, successes: first.successes + second.successes, trials: first.trials + second.trials }
      : undefined,
  };
}

/** Leaves out the traits that list the rows. With no rows to probe, sums are taken to be smooth. */
function withoutRows({ quantile, extreme, classes, alone, smooth = true, ...rest }: Term): Term {
  return { ...rest, smooth };
}

/** The terms of `form` at the first part's sums, each moved a little so that none is 0. */
function probe(form: Sums, first: Sums, terms: number): Float64Array {
  const sums = Float64Array.from(first.features, (feature) => feature.reduce((total, value) => total + value, 0.5));
  const out = new Float64Array(terms);
  form.combine(sums, first.features[0].length, out);
  return out;
}

const startsWith = (values: Float64Array, start: Float64Array): boolean =>
  start.every((value, i) => Object.is(value, values[i]));

/** A statistic's features for each part of a stream in turn, all centred as the first part's were. */
export class Features {
  /** The statistic on the first part. */
  readonly evaluator: Evaluator;
  readonly form: Sums;
  /** With the traits that hold for every part so far. */
  terms: readonly Term[];
  #lacking: Map<string, Error> | undefined;

  constructor(
    readonly statistic: Statistic,
    private readonly columns: readonly string[],
    private readonly first: Table,
    private readonly key: Key,
  ) {
    this.evaluator = this.#prepare(first);
    const { sums, tally, terms } = this.evaluator;
    if (sums === undefined || tally !== undefined || statistic.within) {
      throw new RedealError("NOT_STREAMABLE", [
        `${statistic.name} needs all the rows at once. A stream takes statistics of sums, such as mean, ratio or pearson`,
        { forPrograms: ", or your own from fromSums" },
        [". Leave out the ", { option: "stream" }, ", and read all the rows or a random sample of them."],
      ]);
    }
    this.form = sums;
    this.terms = terms.map(withoutRows);
  }

  /** The features of the next part. */
  of(table: Table): readonly Float64Array[] {
    if (table === this.first) return this.form.features;
    const { terms } = this.#prepare(table);
    this.terms = this.terms.map((term, t) => merge(term, terms[t]));
    return this.form.featuresOf?.(table) ?? this.#besideFirst(table);
  }

  /** Throws if there is something that the statistic found in no part, such as its positive class. */
  checkComplete(): void {
    for (const error of this.#lacking?.values() ?? []) throw error;
  }

  #prepare(table: Table): Evaluator {
    const lacking = new Map<string, Error>();
    const lacks = (what: string, error: Error): void => {
      if (this.#lacking?.has(what) ?? true) lacking.set(what, error);
    };
    const context = { columns: this.columns, sample: { table }, random: new Random(this.key), lacks };
    const evaluator = evaluatorOf(this.statistic, table, context);
    this.#lacking = lacking;
    return evaluator;
  }

  /** Prepares the part together with the first. If that leaves the first as it was, the features are of one kind. */
  #besideFirst(table: Table): Float64Array[] {
    const { form, first, terms } = this;
    const { sums } = this.#prepare(stackTables([first, table]));
    if (
      sums?.features.length === form.features.length &&
      sums.features.every((feature, j) => startsWith(feature, form.features[j])) &&
      startsWith(probe(sums, form, terms.length), probe(form, form, terms.length))
    ) {
      return sums.features.map((feature) => feature.subarray(first.n));
    }
    throw new RedealError(
      "NOT_STREAMABLE",
      `The sums of ${this.statistic.name} depend on the rows that it was prepared on, as centring makes them. ` +
        "To stream it, give it a featuresOf, which treats later rows as it did the first.",
    );
  }
}
