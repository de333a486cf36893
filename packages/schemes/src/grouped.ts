import { checkOptions, portable, type Sampler, type Scheme, strataOf, type Table, unitCount } from "@redeal/core";
import { ORIGIN } from "./origin.js";
import { checkColumn, designColumns, type UnitOptions, unitsOf } from "./units.js";

/** Drawing m of m units loses 1/m of a stratum's variance. Below this size on average, that shows. */
const SMALL_STRATUM = 10;

/** The sampler that draws the units that `options` describe. */
export function unitSampler(table: Table, options: UnitOptions): Sampler {
  const sample = unitsOf(table, options);
  if (options.strata === undefined) return { sample };
  const strata = strataOf(sample).length - 1;
  const size = unitCount(sample) / strata;
  const message =
    `Strata hold ${Number(size.toPrecision(2))} units on average, so the replicates vary too little: intervals that ` +
    "read their quantiles, such as percentile and BCa, are too narrow. The default interval allows for this.";
  const small = strata > 1 && size < SMALL_STRATUM;
  return { sample, details: { strata }, diagnostics: small ? [{ code: "SMALL_STRATA", message }] : [] };
}

/**
 * Draws rows within each value of `column`, so that every resample has the data's number of each. Use it when those
 * numbers were fixed by design, or to keep a rare class in every resample.
 */
export function stratified(column: string): Scheme {
  return portable(ORIGIN, "stratified", [column], {
    name: "stratified",
    columns: [checkColumn("stratified", column)],
    fit: (table) => unitSampler(table, { strata: column }),
  });
}

/** The options of {@link cluster}. */
export type ClusterOptions = Omit<UnitOptions, "cluster">;

/**
 * Draws whole clusters: the rows that share a value of `column`, such as one user's events. The jackknife and the
 * standard errors also work on clusters, and a statistic of sums costs O(clusters) a resample.
 *
 * @see Field & Welsh (2007), "Bootstrapping clustered data", *JRSS B* 69, 369–390.
 */
export function cluster(column: string, options: ClusterOptions = {}): Scheme {
  checkOptions("cluster", options, ["strata", "nested"]);
  const design = { ...options, cluster: checkColumn("cluster", column) };
  return portable(ORIGIN, "cluster", [column, { ...options }], {
    name: "cluster",
    columns: designColumns("cluster", design),
    fit: (table) => unitSampler(table, design),
  });
}
