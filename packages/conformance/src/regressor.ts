import {
  checkInteger,
  checkOptions,
  type Data,
  iid,
  type Model,
  numbersOf,
  Random,
  RedealError,
  type Regressor,
  type Statistic,
  type Steps,
  show,
  type Table,
  withColumn,
} from "@redeal/core";
import { type Job, jobOf, Resampler } from "@redeal/core/engine";
import { commonLaws, copyOf, KEY, mapColumns, outcomes, upTo } from "./common.js";
import { madeTable, someCounts } from "./data.js";
import { fastForms, roundingOf } from "./fast-forms.js";
import { preparedForm, readModel, simpleForm, trainingSet } from "./model-forms.js";
import { largeOffsets } from "./offset.js";
import { type CheckOptions, demand, demandEqual, judge, type Law, type Report } from "./report.js";

/** The options of {@link checkRegressor}. */
export interface RegressorCheck extends CheckOptions {
  /** At least 24 rows of numbers: the target `y`, and the predictors. Default: made up, and positive. */
  readonly data?: Data;
  /** How many predictors the made-up data has. Default: 2. */
  readonly predictors?: number;
  /** Set it if a penalty settles the slope of a constant predictor. */
  readonly penalized?: boolean;
}

function madeData({ task }: Regressor, predictors: number): Table {
  const table = madeTable(["y", ...Array.from({ length: predictors }, (_, j) => `x${j + 1}`)]);
  return task === "classification" ? mapColumns(table, ["y"], (value) => Number(value > 2.7)) : table;
}

function* fitted(regressor: Regressor, { table, columns }: Job, rows: Int32Array): Steps<Model> {
  return (yield Promise.resolve(regressor.fit(trainingSet(table, columns, rows, new Random(KEY))))) as Model;
}

/** The forms of a regressor that has `count` coefficients, as statistics. */
function formsOf(regressor: Regressor, count: number): Statistic[] {
  return [simpleForm(regressor, count), ...(regressor.prepare ? [preparedForm(regressor, count)] : [])];
}

function modelLaws(regressor: Regressor, job: Job, counted: () => number, penalized: boolean): Record<string, Law> {
  const { table, columns } = job;
  const rows = upTo(table.n);
  const inputs = (): number[][] => trainingSet(table, columns, rows, new Random(KEY)).x;
  const under = (statistic: Statistic, data = table): Job => ({ ...job, statistic, table: copyOf(data) });
  return {
    *predictions() {
      const model = yield* fitted(regressor, job, rows);
      const read = function* (x: number[][]): Steps<number[]> {
        return ((yield readModel(model, x, counted())) as number[]).slice(counted());
      };
      const together = yield* read(inputs());
      const probabilities = regressor.task !== "classification" || together.every((p) => p >= 0 && p <= 1);
      demand(probabilities, "A classifier must predict probabilities, from 0 to 1.");
      const alone = yield* read(inputs().slice(-1));
      demandEqual(alone, together.slice(-1), "A row's prediction depends on the rows beside it.", roundingOf(together));
      model.dispose?.();
      return undefined;
    },
    *"independent-fits"() {
      const first = yield* fitted(regressor, job, rows);
      const before = (yield readModel(first, inputs(), counted())) as number[];
      const second = yield* fitted(regressor, job, rows.subarray(table.n / 2));
      demandEqual(
        (yield readModel(first, inputs(), counted())) as number[],
        before,
        "A later fit changed an earlier model.",
      );
      for (const model of [first, second]) model.dispose?.();
      return undefined;
    },
    *"weights-are-repeats"() {
      if (!regressor.prepare) return "It sees only rows.";
      const [simple, prepared] = formsOf(regressor, counted()).map((form) => Resampler.open(under(form)));
      for (let index = 0; index < 3; index++) {
        const weights = someCounts(table.n, index);
        const expected = yield* simple.evaluate({ table: simple.job.table, weights });
        const found = yield* prepared.evaluate({ table: prepared.job.table, weights });
        demandEqual(
          found,
          expected,
          "Its prepared fit on weights differs from fit on repeated rows.",
          roundingOf(expected),
        );
      }
      return undefined;
    },
    *"fast-form"() {
      return regressor.prepare
        ? yield* fastForms(under(preparedForm(regressor, counted(), false)))
        : "It has no fast form.";
    },
    *"large-offset"() {
      let skipped: string | undefined;
      for (const form of formsOf(regressor, counted())) skipped = yield* largeOffsets(under(form));
      return skipped;
    },
    *unidentified() {
      if (penalized || counted() === 0) return "It has no coefficients that a constant predictor leaves open.";
      // The last predictor varies only in the first rows, which the resample leaves out.
      const last = columns[columns.length - 1];
      const varied = numbersOf(table, last).map((value, row, all) => (row < 8 ? value : all[8]));
      const weights = new Float64Array(table.n).fill(1, 8);
      for (const form of formsOf(regressor, counted())) {
        const resampler = Resampler.open(under(form, withColumn(table, last, varied)));
        const values = (yield* resampler.evaluate({ table: resampler.job.table, weights })).subarray(0, counted());
        const failed = regressor.terms ? values.some(Number.isNaN) : Number.isNaN(values[values.length - 1]);
        demand(failed, `With ${last} constant it gave [${values.join(", ")}]. What cannot be identified must be NaN.`);
      }
      return undefined;
    },
  };
}

/** Checks a regressor against its contract. Rejects with a {@link ConformanceError} that names each law it breaks. */
export async function checkRegressor(regressor: Regressor, options: RegressorCheck = {}): Promise<Report> {
  checkOptions("checkRegressor", options, ["data", "predictors", "penalized", "waive"]);
  if (typeof regressor?.fit !== "function") {
    throw new RedealError(
      "INVALID_OPTION",
      `The regressor is ${show(regressor)}. Pass one such as ols(), with its brackets.`,
    );
  }
  const { predictors = 2, data = madeData(regressor, predictors), penalized = false } = options;
  const columns = (available: readonly string[]): string[] => ["y", ...available.filter((name) => name !== "y")];
  const { job } = jobOf(data, { ...simpleForm(regressor, 0), columns }, { scheme: iid() }, KEY);
  checkInteger("The number of rows in data", job.table.n, 24);

  let count: number | undefined;
  function* exercise(each: Regressor, table: Table): Steps<number[]> {
    if (count === undefined) {
      const model = yield* fitted(each, job, upTo(job.table.n));
      count = model.coefficients ? (each.terms?.(job.columns.slice(1)) ?? job.columns).length : 0;
      model.dispose?.();
    }
    const found: number[] = [];
    for (const statistic of formsOf(each, count)) found.push(...(yield* outcomes({ ...job, statistic, table }, 4)));
    return found;
  }
  const laws = {
    ...commonLaws(regressor, job.table, exercise),
    ...modelLaws(regressor, job, () => count ?? 0, penalized),
  };
  return judge(regressor.name, laws, options);
}
