import { parseColumns, parseTable } from "@redeal/io/text";
import { expect, test } from "vitest";
import { codes, label, read, refuses } from "./helpers.js";

const all = { rest: "all" };
const column = (cells) => `y,x\n${cells.map((cell, i) => `${-i},${cell}`).join("\n")}`;

test("columns are typed arrays or strings, under the names asked for, in an object with no prototype", () => {
  const { columns, names } = parseTable(" Größe ,__proto__,3\n1,a,4\n2,b,5", { columns: ["gro\u0308ße"], rest: "all" });
  expect(names).toEqual(["gro\u0308ße", "__proto__", "3"]);
  expect(Object.getPrototypeOf(columns)).toBe(null);
  expect(names.map((name) => columns[name])).toEqual([Float64Array.of(1, 2), ["a", "b"], Float64Array.of(4, 5)]);
  expect(parseTable('{"__proto__":1}\n{"__proto__":2}').names).toEqual(["__proto__"]);
});

test("the result names the format that was found", () => {
  const texts = ["x\n1\n2", "[1, 2]", '{"x":1}\n{"x":2}'];
  expect(texts.map((text) => parseTable(text).format)).toEqual(["csv", "json", "jsonl"]);
});

test("an exact name wins, a doubtful one is refused, and a mistyped one gets a suggestion", () => {
  expect(read("ab,AB\n1,2", { columns: ["AB"] })).toEqual({ AB: [2] });
  refuses("ab,AB\n1,2", { columns: ["Ab"] }, "DUPLICATE_COLUMN");
  refuses("a,a,b\n1,2,3", { columns: ["a"] }, "DUPLICATE_COLUMN", "1 (", "2 (");
  refuses("a,a,b\n1,2,3", all, "DUPLICATE_COLUMN");
  expect(read("a,a,b\n1,2,3", { columns: ["b"] })).toEqual({ b: [3] });
  refuses("price,k\n1,a", { columns: ["prise"] }, "UNKNOWN_COLUMN", 'Did you mean "price"?');
});

test("with no name, the only numeric column is read", () => {
  expect(read("k,x\na,1\nb,2")).toEqual({ x: [1, 2] });
  expect(read("g,x\n1,5\n2,6", { columns: [label("g")], rest: 1 })).toEqual({ g: ["1", "2"], x: [5, 6] });
  refuses("x,y\n1,2\n3,4", {}, "COLUMN_REQUIRED", "with columns", '"x", "y"');
  refuses("id,x\n1,2 kg\n3,4 kg", {}, "COLUMN_REQUIRED");
});

test.each(["", "Unnamed: 0", "...1"])("an index column named %j is no predictor", (name) => {
  const table = parseTable(`${name},x,y\n0,5,6\n1,7,8`, { columns: ["y"], rest: "all" });
  expect([table.names, codes(table)]).toEqual([["y", "x"], ["INDEX_SKIPPED"]]);
});

test("one column can be read in two ways", () => {
  const columns = ["x", "x", { name: "x", type: "label", key: "strata" }];
  expect(read("x\n01\n2", { columns })).toEqual({ x: [1, 2], strata: ["01", "2"] });
  refuses("x\n1", { columns: ["x", label("x")] }, "INVALID_OPTION", "key");
});

test("spellings of a word are one label, but codes and ids keep their case", () => {
  const labels = (cells, type = "label") => parseTable(column(cells), { columns: [{ name: "x", type }] });
  const words = labels(["Yes", "yes", "YES ", "no", "NO", "None", "-"]);
  expect([words.columns.x, codes(words)]).toEqual([["Yes", "Yes", "Yes", "no", "no", "None", "-"], ["LABELS_MERGED"]]);
  const genes = labels(["AA", "Aa", "aa"]);
  expect([genes.columns.x, codes(genes)]).toEqual([["AA", "Aa", "aa"], ["SIMILAR_LABELS"]]);
  expect(labels(["abc", "ABC", "007", "7.0", "7.10"], "id").columns.x).toEqual(["abc", "ABC", "007", "7", "7.10"]);
});

test("an inferred column is numbers, truth values or a category", () => {
  expect(read(column(["1.5", "2"]), all).x).toEqual([1.5, 2]);
  expect(read(column(["Yes", "no", "?", "YES "]), { ...all, missing: "drop" }).x).toEqual([1, 0, 1]);
  for (const cells of [
    ["yes", "no", "maybe"],
    ["F", "M"],
    ["1", "A", "B", "A"],
    ["None", "Mild"],
  ]) {
    expect(read(column(cells), all).x).toEqual(cells);
  }
  expect(read(column([...Array(1500).fill("yes"), "maybe"]), all).x.at(-1)).toBe("maybe");
  expect(read(column([...Array(1500).fill(""), "a", "b"]), { ...all, missing: "drop" }).x).toEqual(["a", "b"]);
});

test("a stray word never turns numbers into a category", () => {
  const numbers = (n) => Array.from({ length: n }, (_, i) => i % 7);
  for (const cells of [
    ["oops", 2],
    ["oops", ...numbers(5)],
    [...numbers(5000), "oops"],
    [...Array(1200).fill("oops"), ...numbers(9)],
  ]) {
    refuses(column(cells), all, "NOT_A_NUMBER", `Line ${cells.indexOf("oops") + 2}, column "x": "oops"`);
  }
});

test("text that is no category is refused", () => {
  const texts = (n) => column(Array.from({ length: n }, (_, i) => `${i} kg`));
  refuses(texts(20), all, "TOO_MANY_CATEGORIES", "rest: 0");
  refuses(texts(1001), all, "TOO_LARGE", "1,000 categories");
});

test.each([
  { colums: [] },
  { missing: "skip" },
  { delimiter: "ab" },
  { decimal: ";" },
  { skip: -1 },
  { format: "xls" },
  { rest: 0 },
  { columns: [3] },
  { na: [1] },
  { quotes: "no" },
  { spellings: "exact" },
  { columns: [{ name: "x", asText: true }] },
])("the options %j are refused", (options) => refuses("x\n1", options, "INVALID_OPTION"));

test.each([
  '[{"a":1,"b":"u"},{"b":"v","a":2}]',
  '{"a":[1,2],"b":["u","v"]}',
  '{"meta":{"v":1},"data":[{"a":1,"b":"u"},{"a":2,"b":"v"}]}',
  '{"columns":["a","b"],"index":[0,1],"data":[[1,"u"],[2,"v"]]}',
  '{"a":{"0":1,"1":2},"b":{"0":"u","1":"v"}}',
  '{"0":{"a":1,"b":"u"},"1":{"a":2,"b":"v"}}',
  '[["a","b"],\n[1,"u"],\n[2,"v"]]',
  '["a","b"]\n[1,"u"]\n[2,"v"]',
])("the JSON %j is a table", (text) => expect(read(text, all)).toEqual({ a: [1, 2], b: ["u", "v"] }));

test("JSON keeps long ids, names nested values, and allows Python's NaN", () => {
  const text = '{"id":12345678901234567891,"s":{"f1":0.5},"t":":NaN,"}\n{"id":2,"s":{"f1":NaN}}';
  const columns = [{ name: "id", type: "id" }, "s.f1", label("t")];
  expect(read(text, { columns, missing: "drop" })).toEqual({
    id: ["12345678901234567891"],
    "s.f1": [0.5],
    t: [":NaN,"],
  });
  const late = `${'{"a":1}\n'.repeat(2000)}{"b":2}`;
  expect(read(late, { columns: ["b"], missing: "drop" })).toEqual({ b: [2] });
});

test("faults in JSON are placed", () => {
  refuses('{"a":1}\n\n{"a":2}\n{"a":', {}, "INVALID_FILE", "Line 4");
  refuses('[\n{"a":1},\n{"a":2,}\n]', {}, "INVALID_FILE", "Line 3");
  refuses('[{"a":1},{"a":[2]}]', {}, "NOT_A_NUMBER", "Record 2");
  refuses('{"a":[1,2],"b":[3]}', all, "RAGGED_ROW");
  refuses("[]", {}, "EMPTY_DATA");
});

test("parseColumns tells ids and groups from measurements", () => {
  const rows = Array.from({ length: 30 }, (_, i) => [i + 1, (i * 7) % 31, `u${i}`, i % 2, (i * i) % 41]);
  const listed = parseColumns(`row,OrderId,user,arm,paid\n${rows.join("\n")}`);
  expect(listed.map(({ looksLike }) => looksLike)).toEqual(["ids", "ids", "ids", "groups", undefined]);
});

test("parseColumns lists the columns, whatever their cells hold", () => {
  const rows = Array.from({ length: 30_000 }, (_, i) => `user${i},${i === 2 ? "old" : i},,${i % 2 ? "yes" : "no"}`);
  const listed = parseColumns(`user,age,note,paid\n${rows.join("\n")}`).map(({ name, numeric }) => [name, numeric]);
  expect(Object.fromEntries(listed)).toEqual({ user: false, age: true, note: false, paid: true });
  expect(parseColumns('[{"a":1},{"a":null,"b":"x"}]').map(({ name }) => name)).toEqual(["a", "b"]);
  expect(parseColumns("3 5 7")).toEqual([{ name: "column1", numeric: true }]);
  for (const empty of ["", "a,b", "[]"]) expect(() => parseColumns(empty)).toThrow(/no rows/);
});

test("an optional column may be absent", () => {
  const columns = ["x", { name: "y", optional: true }, { name: "z", optional: true }];
  expect(read("x,y\n1,2\n3,4", { columns })).toEqual({ x: [1, 3], y: [2, 4] });
  const records = '{"x":1}\n'.repeat(1500);
  expect(parseTable(records, { columns, missing: "drop" })).toMatchObject({ names: ["x"], n: 1500 });
});

test("onDrop is told the position and the ids of each dropped row", () => {
  const seen = [];
  const onDrop = (position, ids) => seen.push([position, Object.fromEntries(ids)]);
  const options = { columns: ["x", { name: "id", type: "id" }], missing: "drop", onDrop };
  expect(read("id,x\na,1\n7.0,\nb,2\n,3\nc\nd,4\ne,5", options).x).toEqual([1, 2, 4, 5]);
  expect(seen).toEqual([
    [1, { id: "7" }],
    [3, {}],
    [4, { id: "c" }],
  ]);
});

test("a column that is all text is not blamed on one cell", () => {
  refuses("k,x\nab,1\ncd,2", { columns: ["k"] }, "NOT_A_NUMBER", "Line 2", 'choose from "x"');
});
