import { auto } from "@redeal/auto";
import {
  type AsyncOptions,
  type BootstrapOptions,
  checkChoice,
  checkColumn,
  checkOptions,
  iid,
  RedealError,
  type Result,
  type Scheme,
  type Statistic,
  type Steps,
  show,
} from "@redeal/core";
import { counting, keyOf, planOf, Run, resultOf, runAsync, toStatistic, unlessAborted } from "@redeal/core/engine";
import { cluster as byCluster, poisson } from "@redeal/schemes";
import { Digest } from "./digest.js";
import { Parts } from "./parts.js";

/** Numbers, row objects, or batches of either in any shape that `bootstrap` takes. */
export type Items = AsyncIterable<unknown> | Iterable<unknown>;

/** The options of {@link bootstrapStream}. The interval is `auto()` by default. */
export interface StreamOptions
  extends Partial<Omit<BootstrapOptions, "scheme" | "precision">>,
    Omit<AsyncOptions, "executor"> {
  /** The column of cluster ids. A cluster's rows may be anywhere in the stream. */
  readonly cluster?: string;
  /**
   * `"buckets"`, the default, adds units up in 16,384 random buckets and resamples those. `"poisson"` gives every unit
   * a Poisson(1) weight in every resample, which costs rows × resamples.
   */
  readonly weights?: "buckets" | "poisson";
}

type Control = Omit<AsyncOptions, "executor">;

const OPTIONS = "interval level alternative resamples seed missing weight cluster weights signal onProgress".split(" ");

async function read(items: Items, digest: Digest, { signal, onProgress }: Control): Promise<void> {
  const parts = new Parts();
  const flush = async (): Promise<void> => {
    await runAsync(digest.add(parts), { signal });
    onProgress?.({ pass: "rows", done: parts.start, total: Number.POSITIVE_INFINITY });
  };
  for await (const item of items) {
    signal?.throwIfAborted();
    if (!parts.addRow(item)) for (const _ of parts.addBatch(item as object)) await flush();
    else if (parts.full) await flush();
  }
  if (!parts.empty) await flush();
}

function checkItems(items: Items): void {
  if (typeof items === "object" && items !== null && (Symbol.asyncIterator in items || Symbol.iterator in items))
    return;
  const remedy = "Pass an iterable or async iterable of numbers, rows or batches; call a generator function first.";
  throw new RedealError("INVALID_DATA", `The stream is ${show(items)}. ${remedy}`);
}

/** The scheme over a table with one row, and one value of `unit`, for each bucket. */
function schemeOf(clustered: boolean, weighted: boolean): Scheme {
  if (weighted) return poisson(clustered ? { cluster: "unit" } : {});
  return clustered ? byCluster("unit") : iid();
}

/**
 * Puts an interval on a statistic of sums, reading the rows once and keeping none of them. The result does not depend
 * on how the rows are cut into batches. While it reads, progress has the pass `"rows"` and an infinite `total`.
 *
 * @example
 * ```ts
 * const result = await bootstrapStream(events, ratio("revenue", "visits"), { cluster: "user" });
 * ```
 */
export async function bootstrapStream(
  items: Items,
  statistic: Statistic,
  options: StreamOptions = {},
): Promise<Result> {
  // All of it is checked first: the stream may take hours, and cannot be read again.
  checkOptions("bootstrapStream", options, OPTIONS);
  checkItems(items);
  const { cluster, weights = "buckets", missing = "error", weight, signal, onProgress } = options;
  const plan = planOf({ ...options, interval: options.interval ?? auto() });
  const weighted = checkChoice("weights", weights, ["buckets", "poisson"]) === "poisson";
  if (cluster !== undefined) checkColumn("cluster", cluster);
  const checked = toStatistic(statistic);
  const digest = new Digest({
    statistic: checked,
    cluster,
    missing: checkChoice({ option: "missing" }, missing, ["error", "drop"]),
    weight: weight === undefined ? weight : checkColumn({ option: "weight" }, weight),
    key: keyOf(plan.seed),
    poisson: weighted ? plan.resamples : undefined,
  });
  signal?.throwIfAborted();
  // An abort must not wait for a source that has gone silent.
  await unlessAborted(read(items, digest, { signal, onProgress }), signal);

  const { evaluator, units } = digest.finish();
  if (units < 2) {
    throw new RedealError("TOO_FEW_UNITS", `Every row has the same ${show(cluster)}. It takes at least two clusters.`);
  }
  const { rows, dropped, buckets } = digest;
  const table = { n: units, columns: new Map([["unit", Float64Array.from(counting(units))]]) };
  const base = schemeOf(cluster !== undefined, weighted);
  const own = { details: { buckets: units, shared: buckets.shared }, label: () => "one group of rows" };
  const scheme: Scheme = { ...base, fit: (...args) => ({ ...base.fit(...args), ...own }) };
  const job = {
    statistic: { name: checked.name, prepare: () => evaluator },
    scheme,
    table,
    columns: [],
    key: keyOf(plan.seed),
  };
  function* steps(): Steps<Result> {
    const run = yield* Run.open(job, plan.resamples);
    return yield* resultOf([run], { ...plan, dropped, rows });
  }
  return runAsync(steps(), { signal, onProgress });
}
