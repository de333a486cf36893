import {
  columnOf,
  type Evaluator,
  LIMITS,
  type Missing,
  RedealError,
  type Statistic,
  type Steps,
  sumsEvaluator,
  type Table,
  type Term,
} from "@redeal/core";
import { checkLimit, childKey, type Key, readColumns } from "@redeal/core/engine";
import { poissonSums } from "@redeal/kernels";
import { BUCKETS, Buckets } from "./buckets.js";
import { Features } from "./features.js";
import { clusterIds, rowIds } from "./ids.js";
import type { Parts } from "./parts.js";
import { overBuckets, withReplicates } from "./pooled.js";

/** Poisson weights that are drawn between chances to stop. */
const SLICE = 2 ** 24;

/** Children of the seed's key that core does not use. */
const PURPOSE = { ids: 101, statistic: 102, weights: 103 } as const;

/** What fixes a digest, besides the rows. */
export interface DigestPlan {
  readonly statistic: Statistic;
  readonly cluster: string | undefined;
  readonly missing: Missing;
  readonly weight: string | undefined;
  readonly key: Key;
  /** The number of replicates, if every unit gets Poisson weights of its own. */
  readonly poisson: number | undefined;
}

/** All that is kept of a stream. Its size does not depend on the number of rows or clusters. */
export class Digest {
  rows = 0;
  dropped = 0;
  readonly buckets = new Buckets();
  #columns: readonly string[] | undefined;
  #features: Features | undefined;
  #replicates: Float64Array[] | undefined;

  constructor(private readonly plan: DigestPlan) {}

  /** Takes in the rows that `parts` holds. */
  *add(parts: Parts): Steps<void> {
    const { statistic, cluster, missing, weight, key, poisson } = this.plan;
    const { source, start } = parts;
    const available = source.names.filter((name) => name !== cluster && name !== weight);
    this.#columns ??= statistic.columns?.(available) ?? available;
    const names = cluster === undefined ? this.#columns : [...this.#columns, cluster];
    const { table, dropped } = readColumns(source, names, { missing, weight, start });
    parts.next([...table.columns.keys()]);
    this.dropped += dropped;
    if (table.n > 0) {
      this.#features ??= new Features(statistic, this.#columns, table, childKey(key, PURPOSE.statistic));
      const features = [...this.#features.of(table), new Float64Array(table.n).fill(1)];
      checkLimit("stored values (buckets × sums)", BUCKETS * features.length, LIMITS.storedValues, "Use fewer terms.");
      const ids = this.#idsOf(table);
      this.buckets.add(ids, features);
      this.rows += table.n;
      if (poisson !== undefined) yield* this.#weigh(ids, features, poisson);
    }
    yield Promise.resolve();
  }

  /** The statistic over the buckets that hold rows, and their number. */
  finish(): { evaluator: Evaluator; units: number } {
    const { rows, plan } = this;
    if (this.#features === undefined || rows < 2) {
      const left = this.dropped > 0 ? " left after dropping those with missing values" : "";
      const [code, found] = rows === 0 ? ["EMPTY_DATA", "no rows"] : ["TOO_FEW_ROWS", "one row"];
      throw new RedealError(code, `The stream has ${found}${left}. Resampling needs at least two.`);
    }
    this.#features.checkComplete();
    const { form, terms, evaluator: first } = this.#features;
    const totals = this.buckets.totals(plan.cluster !== undefined);
    if (!totals.every((total) => Number.isFinite(total.reduce((size, value) => size + Math.abs(value), 0)))) {
      const cause = "later rows are vastly larger than the first ones, which set the scale";
      throw new RedealError("NOT_FINITE", `The sums of ${plan.statistic.name} overflow: ${cause}. Rescale the values.`);
    }
    const fixed = this.buckets.shared && plan.cluster === undefined && plan.poisson === undefined;
    const sums = overBuckets(form, totals, terms.length, fixed ? rows : undefined);
    // Under weights, the last feature before the count is the weight.
    const sizes = totals[totals.length - (plan.weight === undefined ? 1 : 2)];
    // Rows that each hold one equal trial stay independent trials, however they share buckets.
    const dependent = plan.cluster !== undefined || plan.weight !== undefined;
    const sized = terms.map(
      ({ proportion, textbook, classes: _, ...term }): Term => ({
        ...term,
        textbook: textbook && ((estimate) => textbook(estimate, rows)),
        proportion: proportion && { ...proportion, sizes: dependent || proportion.trials > rows ? sizes : undefined },
      }),
    );
    const pooled = { ...sumsEvaluator(sized, sums), details: first.details };
    const evaluator = this.#replicates ? withReplicates(pooled, form, this.#replicates) : pooled;
    return { evaluator, units: totals[0].length };
  }

  #idsOf(table: Table): Int32Array {
    const { cluster } = this.plan;
    const key = childKey(this.plan.key, PURPOSE.ids);
    return cluster === undefined ? rowIds(this.rows, table.n, key) : clusterIds(columnOf(table, cluster), key);
  }

  *#weigh(ids: Int32Array, features: readonly Float64Array[], resamples: number): Steps<void> {
    checkLimit("stored values (resamples × sums)", resamples * features.length, LIMITS.storedValues, "Use fewer.");
    this.#replicates ??= features.map(() => new Float64Array(resamples));
    const key = childKey(this.plan.key, PURPOSE.weights);
    const step = Math.ceil(SLICE / resamples);
    for (let at = 0; at < ids.length / 2; at += step) {
      const slice = features.map((feature) => feature.subarray(at, at + step));
      poissonSums(key, ids.subarray(2 * at, 2 * (at + step)), slice, this.#replicates);
      yield Promise.resolve();
    }
  }
}
