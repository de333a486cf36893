import { auto } from "@redeal/auto";
import {
  type AsyncOptions,
  type BootstrapOptions,
  bootstrapSteps,
  checkChoice,
  checkColumn,
  checkInteger,
  checkInterval,
  checkLevel,
  checkOptions,
  chooseSeed,
  droppedRows,
  iid,
  keyOf,
  LIMITS,
  RedealError,
  type Result,
  runAsync,
  type Scheme,
  type Statistic,
  show,
  toStatistic,
  unlessAborted,
} from "@redeal/core";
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

const OPTIONS = "interval level alternative resamples seed missing cluster weights signal onProgress".split(" ");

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
  const { cluster, weights = "buckets", missing = "error", signal, onProgress } = options;
  const settings = {
    ...checkLevel(options),
    interval: checkInterval(options.interval ?? auto()),
    resamples: checkInteger("resamples", options.resamples ?? 9999, 2, LIMITS.resamples),
    seed: chooseSeed(options.seed),
  };
  const weighted = checkChoice("weights", weights, ["buckets", "poisson"]) === "poisson";
  if (cluster !== undefined) checkColumn("cluster", cluster);
  const checked = toStatistic(statistic);
  const digest = new Digest({
    statistic: checked,
    cluster,
    missing: checkChoice("missing", missing, ["error", "drop"]),
    key: keyOf(settings.seed),
    poisson: weighted ? settings.resamples : undefined,
  });
  signal?.throwIfAborted();
  // An abort must not wait for a source that has gone silent.
  await unlessAborted(read(items, digest, { signal, onProgress }), signal);

  const { evaluator, units } = digest.finish();
  if (units < 2) {
    throw new RedealError("TOO_FEW_UNITS", `Every row has the same ${show(cluster)}. It takes at least two clusters.`);
  }
  const { rows, dropped, buckets } = digest;
  const finish = (result: Result): Result =>
    Object.assign(result, {
      n: rows,
      dropped,
      diagnostics: [...droppedRows(dropped), ...result.diagnostics],
    });
  const data = { unit: Float64Array.from({ length: units }, (_, u) => u) };
  const base = schemeOf(cluster !== undefined, weighted);
  const details = { buckets: units, shared: buckets.shared };
  const scheme: Scheme = { ...base, fit: (table, columns) => ({ ...base.fit(table, columns), details }) };
  const pooled: Statistic = { name: checked.name, prepare: () => evaluator };
  return runAsync(bootstrapSteps(data, pooled, { ...settings, scheme }, finish), { signal, onProgress });
}
