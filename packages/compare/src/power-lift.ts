import {
  columnOf,
  isRedealError,
  numbersOf,
  Random,
  RedealError,
  type RunTerm,
  type Steps,
  show,
  type Table,
  type Text,
  withColumn,
} from "@redeal/core";
import { counting, Resampler } from "@redeal/core/engine";
import type { Arms } from "./power-arms.js";

/** A 0/1 column is repeated until this many of its rows change, so that whole rows can make up the lift. */
const LEAST_CHANGES = 500;
const MOST_REPEATED_ROWS = 200_000;

const LIFT = { option: "lift" };
const rounded = (value: number): number => Number(value.toPrecision(4));

function cannotLift({ name }: RunTerm, reason: Text): RedealError {
  const remedy = "Use a statistic that grows in step with its first column, such as a mean, a ratio or a quantile.";
  return new RedealError("CANNOT_LIFT", [`${show(name)} cannot be given this `, LIFT, ": ", reason, `. ${remedy}`]);
}

/** The term on another table; NaN if the statistic refuses that. */
function* valueOn({ run, index }: RunTerm, table: Table): Steps<number> {
  try {
    return (yield* Resampler.open({ ...run.resampler.job, table }).evaluate({ table }))[index];
  } catch (error) {
    if (isRedealError(error)) return Number.NaN;
    throw error;
  }
}

/** Turns 0s into 1s, or 1s into 0s, in a random order, until the term has moved by the lift. */
function* flipped(term: RunTerm, arms: Arms, name: string, lift: number): Steps<Table> {
  const { table: own, key } = term.run.resampler.job;
  const ones = numbersOf(own, name).reduce((sum, value) => sum + value, 0);
  const copies = Math.ceil(Math.min(LEAST_CHANGES / (ones * Math.abs(lift)), MOST_REPEATED_ROWS / own.n));
  const table = arms.repeated(copies);
  const [values, to] = [numbersOf(table, name), Number(lift > 0)];
  const order = new Random(key).shuffle(counting(table.n).filter((row) => values[row] !== to));
  const changed = (count: number): Table => {
    const column = values.slice();
    for (let i = 0; i < count; i++) column[order[i]] = to;
    return withColumn(table, name, column);
  };
  // A total grows with the copies, so the lift is measured on them.
  const before = yield* valueOn(term, table);
  function* liftAt(count: number): Steps<number> {
    return (yield* valueOn(term, changed(count))) / before - 1;
  }
  const most = yield* liftAt(order.length);
  if (lift > 0 && most >= 0 && most < lift - 1e-12) {
    throw new RedealError("CANNOT_LIFT", [
      LIFT,
      ` ${lift} would take ${show(term.name)} from ${rounded(term.estimate)} to ${rounded(term.estimate * (1 + lift))}, `,
      `which the 0s and 1s of column ${show(name)} cannot give. The most that they can is a lift of ${rounded(most)}.`,
    ]);
  }
  let [short, enough] = [0, order.length];
  while (enough - short > Math.max(1, enough / LEAST_CHANGES)) {
    const middle = Math.floor((short + enough) / 2);
    if ((yield* liftAt(middle)) / lift < 1) short = middle;
    else enough = middle;
  }
  // It may overshoot by a row, which sampling weights can make count for several.
  const slack = Math.max(0.05 * Math.abs(lift), 10 / (copies * ones));
  if (Math.abs((yield* liftAt(enough)) - lift) <= slack) return changed(enough);
  throw cannotLift(term, `it does not follow the share of 1s in column ${show(name)}`);
}

/**
 * The data as the treatment would leave it. The lift goes to the statistic's first column, such as a ratio's numerator:
 * 0s and 1s change their rate, and other values are scaled.
 */
export function* lifted(term: RunTerm, arms: Arms, lift: number): Steps<{ table: Table; scaled: boolean }> {
  const { table, columns } = term.run.resampler.job;
  const [name] = columns;
  const values = name === undefined ? undefined : columnOf(table, name);
  if (!(values instanceof Float64Array)) throw cannotLift(term, "its first column does not hold numbers");
  const scaled = withColumn(
    table,
    name,
    values.map((value) => value * (1 + lift)),
  );
  const moved = (yield* valueOn(term, scaled)) / term.estimate - 1;
  if (!(Math.abs(moved - lift) <= 1e-3 * Math.abs(lift))) {
    const effect = Number.isFinite(moved)
      ? `changes the statistic by ${Number((100 * moved).toFixed(4))}%`
      : "leaves it undefined";
    throw cannotLift(term, `changing column ${show(name)} by ${rounded(100 * lift)}% ${effect}`);
  }
  if (values.some((value) => value !== 0 && value !== 1)) return { table: scaled, scaled: true };
  return { table: yield* flipped(term, arms, name, lift), scaled: false };
}
