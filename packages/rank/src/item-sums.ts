import { labelsOf, portable, type Statistic, type Sums, sumsEvaluator } from "@redeal/core";
import { ITEM, type Job, type Prepared, prepare, select, takeRows } from "@redeal/core/engine";
import { ORIGIN } from "./origin.js";

/** Each group's own run, which is prepared for every term of that group. */
function partsOf({ evaluator }: Prepared): Prepared[] {
  return [...new Set(evaluator.terms.map(({ alone }) => alone?.part as Prepared))];
}

/** A group's features added up within each item, and then its rows there. */
function totalsOf({ job: { table }, evaluator }: Prepared, items: number): Float64Array[] {
  const { codes } = labelsOf(table, ITEM);
  return [...(evaluator.sums as Sums).features, undefined].map((feature) => {
    const totals = new Float64Array(items);
    for (let row = 0; row < codes.length; row++) totals[codes[row]] += feature ? feature[row] : 1;
    return totals;
  });
}

/** The statistic of a job by group, on a table that has one row for each of its items. @internal */
export function itemSums(long: Job, known?: Prepared): Statistic {
  return portable<Statistic>(ORIGIN, "itemSums", [long], {
    name: long.statistic.name,
    prepare({ n }) {
      const prepared = known ?? prepare(long);
      const parts = partsOf(prepared);
      const each = parts.map(({ evaluator: { sums, terms } }) => ({
        form: sums as Sums,
        own: new Float64Array((sums as Sums).features.length),
        values: new Float64Array(terms.length),
      }));
      const { terms, details, diagnostics } = prepared.evaluator;
      const combine: Sums["combine"] = (sums, _weight, out) => {
        let from = 0;
        let to = 0;
        for (const { form, own, values } of each) {
          for (let j = 0; j < own.length; j++) own[j] = sums[from++];
          form.combine(own, sums[from++], values);
          for (let t = 0; t < values.length; t++) out[to++] = values[t];
        }
      };
      const features = parts.flatMap((part) => totalsOf(part, n));
      return { ...sumsEvaluator(terms, { features, combine }), details, diagnostics };
    },
  });
}

/**
 * A job whose groups have uneven samples of each item, as one over the items alone if its statistic is sums. A resample
 * is then one SIMD pass, and each group still gets its interval from its own rows. `scheme` is the caller's own.
 */
export function overItems(long: Job, scheme: Job["scheme"]): Job {
  const prepared = prepare(long);
  try {
    if (!partsOf(prepared).every(({ evaluator }) => evaluator.sums)) return long;
  } catch {
    // A group that cannot be prepared is refused later, by name.
    return long;
  }
  const { codes, levels } = labelsOf(long.table, ITEM);
  const rows = new Int32Array(levels.length);
  for (let row = 0; row < codes.length; row++) rows[codes[row]] = row;
  const table = { ...takeRows(select(long.table, scheme.columns ?? []), rows), weights: undefined };
  return { statistic: itemSums(long, prepared), scheme, table, columns: [], key: long.key };
}
