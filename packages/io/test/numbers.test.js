import { parseTable } from "@redeal/io/text";
import fc from "fast-check";
import { expect, test } from "vitest";
import { codes, read, refuses } from "./helpers.js";

const x = { columns: ["x"] };
const column = (cells, delimiter = "\t") =>
  `k${delimiter}x\n${cells.map((cell) => `a${delimiter}"${cell}"`).join("\n")}`;

test("every double is read back exactly", () => {
  const doubles = fc.array(fc.double({ noNaN: true, noDefaultInfinity: true }), { minLength: 1 });
  const decimals = fc.array(
    fc.integer().map((k) => k / 10_000),
    { minLength: 1 },
  );
  const property = fc.property(fc.oneof(doubles, decimals), (values) => {
    expect(read(column(values, ","), { ...x, totals: "keep" }).x).toEqual(values.map((value) => value + 0));
  });
  fc.assert(property, { seed: 1 });
});

test("numbers in any locale are read rightly or refused as ambiguous, and `decimal` settles them", () => {
  const locales = { "en-US": ".", "en-IN": ".", "de-CH": ".", "de-DE": ",", "fr-FR": ",", "sv-SE": "," };
  const values = fc.array(
    fc.integer({ min: -1e9, max: 1e9 }).map((k) => k / 100),
    { minLength: 1 },
  );
  const property = fc.property(values, fc.constantFrom(...Object.keys(locales)), (numbers, locale) => {
    const text = column(
      numbers.map((value) => value.toLocaleString(locale)),
      ";",
    );
    expect(read(text, { ...x, decimal: locales[locale] }).x).toEqual(numbers);
    try {
      expect(read(text, x).x).toEqual(numbers);
    } catch (error) {
      expect(error.code).toBe("AMBIGUOUS_NUMBER");
    }
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("1,234 alone is ambiguous", () => {
  refuses(column(["1,234", "2,345"], ","), x, "AMBIGUOUS_NUMBER");
  refuses("x\n1,234\n2,345", x, "AMBIGUOUS_NUMBER");
  for (const delimiter of [";", "\t"]) {
    const text = column(["987", "1,234"], delimiter);
    refuses(text, x, "AMBIGUOUS_NUMBER", 'Line 3, column "x": "1,234"', "decimal");
    expect(read(text, { ...x, decimal: "." }).x).toEqual([987, 1234]);
    expect(read(text, { ...x, decimal: "comma" }).x).toEqual([987, 1.234]);
  }
});

test("1.234 is a decimal, except with semicolons or beside whole hundreds", () => {
  expect(read(column(["1.234", "250"], ","), x).x).toEqual([1.234, 250]);
  expect(read(column(["1.234", "2"]), x).x).toEqual([1.234, 2]);
  refuses(column(["1.234", "250"]), x, "AMBIGUOUS_NUMBER");
  refuses(column(["1.234", "2.345"], ";"), x, "AMBIGUOUS_NUMBER");
});

test("where the delimiter and the other values agree, they settle the format", () => {
  for (const [cells, delimiter, values] of [
    [["1,234", "987"], ",", [1234, 987]],
    [["1.234", "987"], ";", [1234, 987]],
    [["1,234", "2,345"], ";", [1.234, 2.345]],
  ]) {
    const table = parseTable(column(cells, delimiter), x);
    expect([[...table.columns.x], codes(table)]).toEqual([values, ["DECIMAL_ASSUMED"]]);
  }
});

test("another column settles the format, unless the delimiter speaks against it", () => {
  expect(read("x;y\n1.234;2,5\n987;3", x).x).toEqual([1234, 987]);
  expect(read('x,y\n"1,234",2.5\n987,3', x).x).toEqual([1234, 987]);
  expect(read(`x\ty\n${"1,234\t2\n".repeat(9000)}1,234\t2,5`, x).x[0]).toBe(1.234);
  refuses('x,y\n1.234,"2,5"\n2.345,3', x, "AMBIGUOUS_NUMBER");
});

test("a cell after 500,000 ambiguous ones decides them all", () => {
  const { columns } = parseTable(`x\n${"1.234\n".repeat(500_000)}1.234.567\n`);
  expect([columns.x[0], columns.x[499_999], columns.x[500_000]]).toEqual([1234, 1234, 1234567]);
});

test("a column cannot mix decimal marks or units", () => {
  refuses(column(["1.5", "2,5"]), x, "MIXED_DECIMALS", "Line 3", '"1.5" in line 2');
  refuses(column(["1.5"]), { ...x, decimal: "," }, "MIXED_DECIMALS", "decimal");
  refuses(column(["$1", "€2"]), x, "MIXED_UNITS", "Line 3");
  refuses(column(["0.12", "12%"]), x, "MIXED_UNITS", "Line 3");
  refuses(column(["12%", "0.12"]), x, "MIXED_UNITS", "Line 2");
});

test("an accountant's dash beside a currency is zero", () => {
  expect(read(column([" $   1,200.00 ", " $-   ", "$ (3.50)", "$ –"]), x).x).toEqual([1200, 0, -3.5, 0]);
  expect(read(column(["-   €", "2,5 €"]), x).x).toEqual([0, 2.5]);
});

test("a percentage keeps its number, and says so", () => {
  const table = parseTable(column(["12.5 %", "0"]), x);
  expect([[...table.columns.x], codes(table)]).toEqual([[12.5, 0], ["PERCENT_VALUES"]]);
});

test.each([
  "0x10",
  "1_000",
  "1.2.3",
  "12,34,5",
  "1e",
  "1e999",
  "inf",
  "-Infinity",
  "<0.5",
  "5 kg",
  "2024-01-02",
  "--5",
  "(5",
  "(-5)",
  "10²",
  "1 2",
  "yes",
])("%s among numbers is refused with its line, column and text", (cell) =>
  refuses(column(["2.5", cell, "3"]), x, "NOT_A_NUMBER", `Line 3, column "x": "${cell}"`),
);

test.each(["", " ", "NA", "N/A", "n/a", "null", "NULL", "NaN", "nan", "None", "-", ".", "?", "#N/A", "#DIV/0!"])(
  "%j is missing: an error, or dropped and counted",
  (cell) => {
    const text = column(["2.5", cell, "3"]);
    refuses(text, x, "MISSING_VALUE", `Line 3, column "x": "${cell.trim()}"`, 'missing: "drop"');
    const { columns, n, dropped } = parseTable(text, { ...x, missing: "drop" });
    expect([[...columns.x], n, dropped]).toEqual([[2.5, 3], 2, 1]);
  },
);

test("only the columns used can drop a row, and it is dropped from them all", () => {
  expect(read("a,b,c\n1,2,\n3,,4\n5,6,NA", { columns: ["a", "b"], missing: "drop" })).toEqual({ a: [1, 5], b: [2, 6] });
  refuses("a,b\n1,\n2,", { columns: ["b"], missing: "drop" }, "EMPTY_DATA", "All 2 rows");
});

test("`na` replaces the texts that mean missing", () => {
  expect(read(column(["-999", "2"]), { ...x, na: ["-999"], missing: "drop" }).x).toEqual([2]);
  expect(read("r,x\nNA,1\nEU,2", { columns: [{ name: "r", type: "label" }], na: [""] }).r).toEqual(["NA", "EU"]);
});
