import { parseTable } from "@redeal/io/text";
import fc from "fast-check";
import { expect, test } from "vitest";
import { codes, label, read, refuses } from "./helpers.js";

const x = { columns: ["x"] };

test.each([
  "1.5\n2\n30\n",
  "1.5 2 30",
  "1.5,2,30\n",
  "1.5, 2, 30",
  "1,5; 2; 30",
  "1,5 2 30",
  "1,5\n2\n30",
  "1.5\t2\t30",
  "[1.5, 2, 30]",
  "# a\n# b c, d\n\n1.5\n2\n30",
])("%j is a list of numbers", (text) => expect(Object.values(read(text))).toEqual([[1.5, 2, 30]]));

test.each([
  ["x\n1,5\n2,5", [1.5, 2.5]],
  ["x\n1,234.5\n2,000", [1234.5, 2000]],
  ["x\n1 234\n2 000", [1234, 2000]],
  ["x\n5 €\n6 €", [5, 6]],
  ["Times of the runs\nx\n1\n2", [1, 2]],
  ["Report, final\n\nx\n1\n2", [1, 2]],
  ['Spring report\n""\nx\n1\n2', [1, 2]],
  ["# x\n1\n2", [1, 2]],
  ["Author,Jo\nPlace,Oslo\n\nk,x\na,1\nb,2\nc,4", [1, 2, 4]],
  ['"x"\n1\n\n2\n', [1, 2]],
])("the one numeric column of %j is found, with or without its name", (text, values) => {
  expect(read(text)).toEqual({ x: values });
  expect(read(text, x)).toEqual({ x: values });
});

test("commas that may be decimal marks or delimiters are not guessed", () => {
  refuses("1,5\n2,5", {}, "AMBIGUOUS_DELIMITER", 'delimiter: "none"');
  expect(read("2019,2020\n1,2\n3,5", { columns: ["2020"] })).toEqual({ 2020: [2, 5] });
  refuses("100 200\n300 400", {}, "AMBIGUOUS_DELIMITER", 'delimiter: "space"');
  refuses("1,5, 2,5", {}, "AMBIGUOUS_DELIMITER", "decimal");
  expect(read("1,5\n2,5", { delimiter: "none" })).toEqual({ column1: [1.5, 2.5] });
  expect(read("1,5\n2,5", { decimal: "," })).toEqual({ column1: [1.5, 2.5] });
  expect(read("1,5\n2,5", { rest: 2 })).toEqual({ column1: [1, 2], column2: [5, 5] });
  expect(read("1,5;2,5\n3,5;4", { rest: 2 })).toEqual({ column1: [1.5, 3.5], column2: [2.5, 4] });
});

test("a bad first value is never taken for the header or a title", () => {
  refuses("inf\n1\n2", {}, "NOT_A_NUMBER", "Line 1");
  refuses("NA\n1\n2", {}, "MISSING_VALUE", "Line 1");
  refuses("about 3.5\n1\n2", {}, "AMBIGUOUS_HEADER", "header: false");
  refuses("1o\n1\n2", {}, "AMBIGUOUS_HEADER");
  refuses("1,oops\n2,3.5\n4,5.5", { rest: 2 }, "AMBIGUOUS_HEADER");
  refuses("x\noops\n1\n2\n3", {}, "NOT_A_NUMBER", "Line 2", "pass skip");
  refuses("k,x\na,1\nb,oops\nc,2\nd,3\ne,4", {}, "NOT_A_NUMBER", "Line 3");
  refuses("k,x\n,5 kg\na,1\nb,2", x, "NOT_A_NUMBER", "Line 2");
  refuses('x\n1\n""\n2', x, "MISSING_VALUE", "Line 3");
});

test("headers may be years, numbers or truth values", () => {
  expect(read("2019,2020\n1.5,2\n3,4", { rest: 2 })).toEqual({ 2019: [1.5, 3], 2020: [2, 4] });
  expect(read("land,2019\nA,1\nland,2019\nB,2", { columns: ["2019"] })).toEqual({ 2019: [1, 2] });
  expect(read(",0\n0,1.5\n1,2.5")).toEqual({ 0: [1.5, 2.5] });
  expect(read(",x\n0,1\n1,2")).toEqual({ x: [1, 2] });
  expect(read("y\n1\n0")).toEqual({ y: [1, 0] });
  expect(read("pred,true\n1,0\n0,1", { rest: 2 })).toEqual({ pred: [1, 0], true: [0, 1] });
  refuses("10;20\n1;2", { columns: ["20"] }, "UNKNOWN_COLUMN", "header: true");
  expect(read("10;20\n1;2", { columns: ["20"], header: true })).toEqual({ 20: [2] });
});

test("a header is found by name below details that look like data", () => {
  expect(read("Author,Jo\nYear,2024\n\nk,x\na,1\nb,2\nc,4", x).x).toEqual([1, 2, 4]);
  expect(read("k,x\n,5\n1,2", x).x).toEqual([5, 2]);
});

test("a label that equals the name asked for does not become the header", () => {
  refuses("k,v\nx,1\nb,2\nc,3", x, "UNKNOWN_COLUMN");
});

test("lines are counted through `skip`, empty lines and quoted line breaks", () => {
  refuses('"Bad" title\nk,x\n"a\nb",1\n\nc,oops\nd,2', { ...x, skip: 1 }, "NOT_A_NUMBER", "Line 6");
  refuses(`k,x\r\n${'"a\r\nb",1\r\n'.repeat(50_000)}c,oops`, x, "NOT_A_NUMBER", "Line 100002");
});

test("ragged rows and broken quotes are refused", () => {
  refuses("x,y\n1,2.5\n1,234,5\n3,4", x, "RAGGED_ROW", "Line 3");
  refuses("x,y\n1,2.5\n3\n3,4", x, "RAGGED_ROW", "Line 3", 'missing: "drop"');
  refuses("k,x\na,1,5\nb,2,5", x, "RAGGED_ROW", "Line 2");
  refuses("x,note\n5,\n1,234,\n7,ok", x, "RAGGED_ROW", "Line 3");
  refuses("k,x\na,1\nb,2\nc", x, "RAGGED_ROW", "Line 4");
  refuses('k,x\na,1\n"b,2\nc,3', x, "INVALID_FILE", "Line 3");
  expect(parseTable("x,y\n1,2.5\n3\n3,4", { ...x, missing: "drop" }).dropped).toBe(1);
});

test("rows may leave out optional notes, or end in a delimiter", () => {
  expect(read("k,x,note\na,1,odd\nb,2\nc,3\nMary Ann Smith,4", x).x).toEqual([1, 2, 3, 4]);
  expect(read("k,x\na,1,\nb,2\nc,3,", x).x).toEqual([1, 2, 3]);
  expect(read('"x" "y"\n"1" 5 6\n"2" 7 8', { rest: "all" })).toEqual({ x: [5, 7], y: [6, 8] });
});

const rows = "k,x\na,1\nb,2\nc,4\nd,7\ne,9\n";
const five = [1, 2, 4, 7, 9];

test.each([
  "Total,23",
  "\nGRAND TOTAL:,23\nMean,4.6\nMax,9",
  "Summe,23",
  "\nSource: ONS, 2024",
  "(5 rows)",
  "Printed on a Monday",
])("%j under the table is left out, and reported", (footer) => {
  const table = parseTable(rows + footer, x);
  expect([[...table.columns.x], table.n, codes(table)]).toEqual([five, 5, ["FOOTER_SKIPPED"]]);
});

test.each(["Average,23", ",23", "Toplam,23", "Total sales,23", "Note: checked,23", "\nAll of them,23"])(
  "%j under the table may be data, so `totals` must say",
  (footer) => {
    refuses(rows + footer, x, "TOTALS_ROW", 'totals: "drop"');
    expect(read(rows + footer, { ...x, totals: "drop" }).x).toEqual(five);
    expect(read(rows + footer, { ...x, totals: "keep" }).x).toEqual([...five, 23]);
  },
);

test("a total is noticed when its row begins with a number", () => {
  refuses("id,k,x\n1,a,1\n2,b,2\n3,Total,3", x, "TOTALS_ROW", "Line 4");
  refuses("k,x\n2024-01,1\n2024-02,2\n2024 Total,3", x, "TOTALS_ROW", "Line 4");
});

test("a summary is noticed when its label is not in the first column, unless other rows have that label", () => {
  refuses(",k,x\n0,a,1\n1,b,2\n2,All,1.5", x, "TOTALS_ROW", "Line 4", '"All"');
  expect(read("x,k\n1,All\n2,b\n4,All", x).x).toEqual([1, 2, 4]);
  refuses("p,t\na,a\nb,b\nTotal,Total", { columns: [label("t")] }, "TOTALS_ROW");
});

test("the names asked for settle a doubtful delimiter", () => {
  expect(read("Weight, kg\n1,5\n2,5", { columns: ["weight, kg"] })).toEqual({ "weight, kg": [1.5, 2.5] });
  expect(read("run time\n1 234\n2 345", { columns: ["run time"] })).toEqual({ "run time": [1234, 2345] });
  expect(read(`x,tags\n${"1,5;6;7\n".repeat(30)}`, x).x).toEqual(Array(30).fill(1));
});

test("subtotals inside the table are not read as data", () => {
  for (const name of ["Subtotal", "East Total"]) {
    const text = `k,x\na,1\nb,2\n${name},3\nc,4\nTotal,7`;
    refuses(text, x, "TOTALS_ROW", "Line 4");
    expect(read(text, { ...x, totals: "drop" }).x).toEqual([1, 2, 4]);
  }
});

test("labels that only resemble totals, notes or comments are data", () => {
  for (const text of [
    "k,x\nGood,1\nAverage,2\nPoor,3\nAverage,4",
    "k,x\nAnn,1\nJo,2\nBo,3\nMax,4",
    "k,x\n#1,1\n# Results,2\nNote: see above,3\n#fff,4",
    "k,x\n\nRome,1\n\nOslo,2\n\nBern,3\n\nSalt Lake City,4",
  ]) {
    expect(read(text, x).x).toEqual([1, 2, 3, 4]);
  }
  expect(read("x\n0\n0\n0\n0\n0\n1\n1").x).toHaveLength(7);
});

test("a row that begins with # is a comment only if it is written as one", () => {
  const table = (line) => parseTable(`k,x\n1,2.5\n${line}\n5,6\n7,8`, x);
  for (const line of ["# 3,4", "#checked"])
    expect([table(line).n, codes(table(line))]).toEqual([3, ["COMMENTS_SKIPPED"]]);
  expect([table("#3,4").n, codes(table("#3,4"))]).toEqual([4, ["HASH_ROWS_KEPT"]]);
  refuses("x\n#1\n2\n3\n4", x, "NOT_A_NUMBER", "#1");
});

test("NumPy's header names columns that spaces divide", () => {
  for (const above of ["", "# values of x by day\n"]) {
    expect(read(`${above}# t x\n1.0e+00 2.0e+00\n2.0e+00 4.0e+00\n# the end`, x).x).toEqual([2, 4]);
  }
  expect(read("# t x\n1.5 2.5\n2.5 4.5", { rest: 2 })).toEqual({ t: [1.5, 2.5], x: [2.5, 4.5] });
});

test("a row of units is left out where it can be nothing else, or on request", () => {
  for (const units of [",kg", "(name),[m/s]"]) {
    const table = parseTable(`k,x\n${units}\na,1\nb,2`, x);
    expect([[...table.columns.x], codes(table)]).toEqual([[1, 2], ["UNITS_SKIPPED"]]);
  }
  for (const text of ["k,x\nname,kg\na,1\nb,2", "x\nkg\n1\n2"]) {
    refuses(text, x, "NOT_A_NUMBER", "Line 2", "units: true");
    expect(read(text, { ...x, units: true }).x).toEqual([1, 2]);
  }
});

test("numbers that may name the columns are not read as data on a guess", () => {
  const body = "\n9.5,8.5".repeat(6);
  for (const text of [`0,1${body}`, `10,20${body}`, "0,1\na,2.5\nb,3.5", "0\n99.5\n98.5", "0\n101\n99"]) {
    refuses(text, { rest: "all" }, "AMBIGUOUS_HEADER", "header: true", "header: false");
    const rows = (header) => parseTable(text, { rest: "all", header, delimiter: "," }).n;
    expect(rows(true)).toBe(text.split("\n").length - 1);
  }
  expect(read(`0,1${body}`, { columns: ["1"] })[1]).toHaveLength(6);
  const counts = parseTable("0\n3\n1");
  expect([counts.n, codes(counts)]).toEqual([3, ["HEADER_ASSUMED"]]);
});

test("a row named Total is left out only if it adds up, or stands apart", () => {
  refuses(`${rows}Total,100`, x, "TOTALS_ROW", "Line 7");
  expect(read(`${rows}Total,100`, { ...x, totals: "keep" }).x).toEqual([...five, 100]);
  for (const footer of ["\nTotal,100", "Total,23.01"]) expect(read(rows + footer, x).x).toEqual(five);
  expect(read("k,n,x\na,10,1\nb,20,2\nc,5,4\nTotal,35,2", x).x).toEqual([1, 2, 4]);
});

test("the margin of a pivot table is not data, whether it is a sum or a mean", () => {
  for (const margin of ["All,7", "All,2.33", "All groups,7", ",7"]) {
    const text = `k,x\na,1\nb,2\nc,4\n${margin}`;
    refuses(text, x, "TOTALS_ROW", "Line 5");
    expect(read(text, { ...x, totals: "drop" }).x).toEqual([1, 2, 4]);
  }
});

test.each([",", "\t"])("stray quotes do not swallow rows divided by %j", (delimiter) => {
  const text = (last) => `k,x\na,1\n"b,2\nc,4\n${last},7\ne,9`.replaceAll(",", delimiter);
  refuses(text('d"'), x, "AMBIGUOUS_QUOTES", "lines 3 to 5", "quotes: false");
  refuses(text("d"), x, "INVALID_FILE", "quotes: false");
  for (const last of ['d"', "d"]) expect(read(text(last), { ...x, quotes: false }).x).toEqual(five);
  expect(read(text('d"'), { ...x, quotes: true }).x).toEqual([1, 7, 9]);
});

test("quoted labels survive any delimiter", () => {
  const text = fc.string({ unit: fc.constantFrom(...'ab,;\t|"\n ') }).map((inner) => `<${inner}>`);
  const property = fc.property(fc.array(text, { minLength: 1 }), fc.constantFrom(...",;\t|"), (labels, delimiter) => {
    const lines = labels.map((cell, i) => `"${cell.replaceAll('"', '""')}"${delimiter}${-i}`);
    const options = { columns: [{ name: "k", type: "id" }, "x"] };
    expect(read(`k${delimiter}x\n${lines.join("\n")}`, options).k).toEqual(labels);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("any text is read or refused with a RedealError", () => {
  const text = fc.string({
    unit: fc.constantFrom(...'12x,.;"\n\n\r #[]{}:', "NA", "Total"),
    maxLength: 40,
    size: "max",
  });
  const options = fc.constantFrom({}, x, { rest: "all", missing: "drop" }, { columns: [label("x")], header: true });
  const property = fc.property(text, options, (input, given) => {
    try {
      const { columns, n } = parseTable(input, given);
      for (const values of Object.values(columns)) expect(values).toHaveLength(n);
    } catch (error) {
      expect(error.name, error.stack).toBe("RedealError");
    }
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});

test("oversized cells, lines and tables are refused", () => {
  refuses(`k,x\n${"a".repeat(1_000_001)},1\n`, x, "TOO_LARGE", "line 2", "1,000,000");
  refuses(`k,x\na,1\n"${"a".repeat(33_000_000)}`, x, "TOO_LARGE", "Line 3");
  refuses(`${"a,".repeat(20_000)}x\n${"1,".repeat(20_000)}1`, x, "TOO_LARGE", "20,000 columns");
});
