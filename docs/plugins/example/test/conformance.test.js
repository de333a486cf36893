import { test } from "node:test";
import { checkInterval, checkRegressor, checkScheme, checkStatistic } from "@redeal/conformance";
import { batches, giniDifference, harmonicMean, meanDeviation, symmetric, theilSen } from "redeal-plugin-example";

const meanOf = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

test("meanDeviation conforms", () =>
  checkStatistic(meanDeviation(), { reference: (x) => meanOf(x.map((value) => Math.abs(value - meanOf(x)))) }));

test("giniDifference conforms", () =>
  checkStatistic(giniDifference(), { reference: (x) => meanOf(x.map((a) => meanOf(x.map((b) => Math.abs(a - b))))) }));

test("harmonicMean conforms", () =>
  checkStatistic(harmonicMean(), { reference: (x) => 1 / meanOf(x.map((value) => 1 / value)) }));

test("symmetric conforms", () => checkInterval(symmetric()));

test("theilSen conforms", () => checkRegressor(theilSen(), { predictors: 1 }));

test("batches conforms", () => checkScheme(batches(3)));
