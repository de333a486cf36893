import type { Draw } from "../contracts/forms.js";
import type { Evaluator, Prepared } from "../contracts/statistic.js";
import { type Kinds, kindsOf } from "../data/kinds.js";
import { type Sample, strataOf, unitTotals } from "../data/sample.js";
import { columnOf, gather, type Table, takeRows } from "../data/table.js";
import { Random } from "../numbers/random.js";

/** A statistic on one row of each kind, which then takes a weight for each. */
export interface Distinct {
  /** Which rows are equal. */
  readonly kinds: Kinds;
  /** One row of each kind. */
  readonly table: Table;
  /** The statistic, prepared on that table. */
  readonly evaluator: Evaluator;
}

/** A draw that is only weights: a statistic that needs its rows has nothing to gain. */
function drawOf(weights: Float64Array): Draw {
  const refuse = (): never => {
    throw new RangeError("It reads rows.");
  };
  return {
    replicate: undefined,
    random: new Random([1, 2, 3, 4]),
    weights: () => weights,
    rows: refuse,
    sample: refuse,
  };
}

function valuesOf(evaluator: Evaluator, weights: Float64Array): Float64Array {
  const out = new Float64Array(evaluator.terms.length);
  const pending = evaluator.evaluate(drawOf(weights), out);
  if (!pending) return out;
  pending.then(undefined, () => {});
  throw new RangeError("It is asynchronous.");
}

/** Whether both give the same terms when the kinds have their own sizes, and when those are tilted. */
function agrees(whole: Evaluator, { kinds, evaluator }: Distinct, { table, rows }: Sample): boolean {
  const [codes, { sizes }] = [kinds.codes(), kinds];
  const spread = new Float64Array(table.n);
  const pairs = [(): number => 1, (kind: number): number => (kind % 3 === 0 ? 5 : 1 + (kind & 1))].map((tilt) => {
    const weights = Float64Array.from(sizes, (size, kind) => size * tilt(kind));
    const few = valuesOf(evaluator, weights);
    for (let unit = 0; unit < codes.length; unit++) spread[rows ? rows[unit] : unit] = tilt(codes[unit]);
    return [few, valuesOf(whole, spread)];
  });
  const [[, plain], [, tilted]] = pairs;
  const near = (a: number, b: number, t: number): boolean =>
    Object.is(a, b) || Math.abs(a - b) <= 1e-7 * (Math.abs(tilted[t] - plain[t]) || 0) + 1e-11 * Math.abs(b);
  return pairs.every(([few, all]) => all.every((value, t) => near(few[t], value, t)));
}

function keysOf({ job, evaluator }: Prepared): Float64Array[] {
  const { table, columns } = job;
  const own = evaluator.alike?.();
  const cells = own ? [own] : columns.map((name) => columnOf(table, name));
  return [
    ...cells.map((column) => ("codes" in column ? new Float64Array(column.codes) : column)),
    ...(table.weights ? [table.weights] : []),
  ];
}

/**
 * The statistic on the distinct rows, if those are far fewer. One that reads a row's place, or settles something from the
 * number of rows, would go wrong there. So it is tried both ways, and kept only if they agree.
 */
export function distinctOf(prepared: Prepared, on: (table: Table) => Evaluator): Distinct | undefined {
  const { sampler, evaluator: whole } = prepared;
  const { sample } = sampler;
  if (sample.units || sampler.pool || whole.ordered || (whole.tally && !whole.tally.copies)) return undefined;
  const kinds = kindsOf(
    keysOf(prepared).map((key) => unitTotals(sample, key)),
    strataOf(sample),
    1,
  );
  if (!kinds) return undefined;
  const rows = sample.rows ? gather(sample.rows, kinds.firsts, kinds.firsts.slice()) : kinds.firsts;
  const table = { ...takeRows(sample.table, rows), copies: kinds.sizes };
  try {
    const distinct = { kinds, table, evaluator: on(table) };
    return distinct.evaluator.terms.length === whole.terms.length && agrees(whole, distinct, sample)
      ? distinct
      : undefined;
  } catch {
    // Any fault of the statistic's own will show on the whole table.
    return undefined;
  }
}
