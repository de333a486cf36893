import fc from "fast-check";
import { expect, test } from "vitest";
import { forList } from "../src/cli/shell.js";
import { numberOrText, toList, toNumber, toSpecs } from "../src/cli/values.js";
import { inFlags } from "../src/cli/voice.js";

const check = (...args) => fc.assert(fc.property(...args), { seed: 1 });
const finite = fc.double({ noNaN: true, noDefaultInfinity: true });

test("every finite number reads back, and none with anything after it", () => {
  check(finite, fc.constantFrom("abc", "%", " ", ",5", "e", "_0"), (value, tail) => {
    expect(toNumber(String(value)) === value).toBe(true);
    expect(() => toNumber(value + tail)).toThrow();
  });
  for (const text of ["", "0x10", "Infinity", "NaN", "1e999"]) expect(() => toNumber(text)).toThrow();
});

test("a seed keeps its text, whatever it is taken for", () => {
  check(fc.oneof(fc.string(), fc.stringMatching(/^[\d.e]{1,20}$/)), (text) => String(numberOrText(text)) === text);
});

test("any name can be written as an item of a list", () => {
  const names = fc.string({ unit: fc.constantFrom(...'a ,"()[\n'), minLength: 1 });
  check(names, (name) => void expect(toList(forList(name))).toEqual([name]));
});

test("names in quotes survive a list, commas and brackets included", () => {
  const names = fc.array(fc.stringMatching(/^[a-z,()[\] ]{1,8}$/), { minLength: 1 });
  check(names, (list) => void expect(toList(list.map((name) => `"${name}"`).join())).toEqual(list));
});

test("a plugin keeps the arguments that follow it", () => {
  expect(toSpecs("quantile:0.5,0.9,mean,studentized:inner=9,scale=raw,./a.js")).toEqual([
    "quantile:0.5,0.9",
    "mean",
    "studentized:inner=9,scale=raw",
    "./a.js",
  ]);
});

test.each([
  ['"max() at index 0"', '"max() at index 0"'],
  [{ row: 0 }, "data row 1"],
  [{ forPrograms: "fromSums" }, ""],
  [{ option: "missing", value: "drop" }, "--missing drop"],
  [{ option: "studentize", value: false }, "--no-studentize"],
  [{ option: "threads" }, "--workers"],
  [{ option: "concurrency" }, "--workers"],
  [{ option: "length", value: "auto" }, "--block auto"],
  [{ option: "type" }, "--block-type"],
  [{ option: "type", value: "label" }, "--categorical"],
  [{ option: "standardError", value: "nested" }, "standard-error=nested"],
  [{ plugin: "min" }, "--stat min"],
  [{ plugin: "orderStatistic" }, "--interval order-statistic"],
  [{ plugin: "wild" }, "--scheme wild"],
  [{ plugin: "logistic" }, "--model logistic"],
])("%o is said as %s", async (part, words) => {
  expect(await inFlags([part])).toBe(words);
});
