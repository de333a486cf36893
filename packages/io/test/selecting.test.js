import { readBatches, readTable } from "@redeal/io";
import { parseColumns, parseTable } from "@redeal/io/text";
import { describe, expect, test } from "vitest";
import writeXlsx from "write-excel-file/node";
import { codes, fixture, label, plain, read, refuses, rejects, scratch } from "./helpers.js";

const save = scratch();
const jsonl = (records) => records.map((record) => JSON.stringify(record)).join("\n");
const times = (n, make) => Array.from({ length: n }, (_, i) => make(i));
const x = { columns: ["x"] };

describe("where", () => {
  const rows = [
    { x: 1, k: "Nord", v: 9, ok: true, id: "007", at: "2025-01-01T10:00:00+02:00" },
    { x: 2, k: "nord", v: 10, ok: false, id: "7", at: "2025-01-01T09:00:00Z" },
    { x: 3, k: "a b=c", v: -0.5, ok: true, id: "7.0", at: "2025-01-02" },
    { x: 4 },
  ];
  const names = Object.keys(rows[0]);
  const csv = [names, ...rows.map((row) => names.map((name) => row[name] ?? ""))].join("\n");

  test.each([
    ["k=NORD", [1, 2]],
    ["K != nord", [3, 4]],
    ["k=a b=c", [3]],
    ["k=", [4]],
    ["k!=", [1, 2, 3]],
    ["v>9", [2]],
    ["v>=9", [1, 2]],
    ["v<10", [1, 3]],
    ["v<=-5e-1", [3]],
    ["v=10.0", [2]],
    ["v!=10", [1, 3, 4]],
    ["ok=true", [1, 3]],
    ["ok=0", [2]],
    ["id=007", [1]],
    ['id="7"', [2, 3]],
    ["at>2025-01-01T08:30:00Z", [2, 3]],
    [["v>0", "ok=true"], [1]],
  ])("%j keeps the same rows of CSV, JSON and JSON Lines", (where, kept) => {
    for (const text of [csv, JSON.stringify(rows), jsonl(rows)]) expect(read(text, { ...x, where }).x).toEqual(kept);
  });

  test.each(["k", "=1", "k==1", "k=>1", "k<>1", "k!1", "k>abc", "k>", "k!=1 && v=2", "k=1,v=2", "", 3, [null]])(
    "%j is malformed",
    (where) => refuses(csv, { ...x, where }, "INVALID_OPTION", "where"),
  );

  test("a filter is never run as code", () => {
    refuses(csv, { ...x, where: "k=(globalThis.ran=1)" }, "NO_ROWS_MATCH");
    refuses(jsonl(rows), { ...x, where: "constructor.name=Object" }, "UNKNOWN_COLUMN");
    expect(globalThis.ran).toBeUndefined();
  });

  test("a filter that leaves nothing shows what is there", () => {
    for (const text of [csv, jsonl(rows)]) {
      refuses(text, { ...x, where: "k=Sud" }, "NO_ROWS_MATCH", "4 rows", '"Nord", "nord", "a b=c"');
      refuses(text, { ...x, where: ["x=1", "v=10"] }, "NO_ROWS_MATCH", '"x=1" holds in 1');
      refuses(text, { ...x, where: "okk!=1" }, "UNKNOWN_COLUMN", 'Did you mean "ok"');
    }
  });

  test("only the rows that pass are checked, and decide a column's type", () => {
    const table = [
      ...times(2500, (i) => ({ k: "log", x: i % 2 ? `line ${i}` : "" })),
      { k: "n", x: 5 },
      { k: "n", x: 6 },
    ];
    const text = `k,x\n${table.map(({ k, x }) => `${k},${x}`).join("\n")}`;
    for (const form of [text, jsonl(table)]) {
      expect(read(form, { where: "k=n", rest: "all" })).toEqual({ x: [5, 6] });
      expect(read(form, { where: ["x>5", "k=n"] })).toEqual({ x: [6] });
      expect(parseColumns(form, { where: "k=n" })).toEqual([{ name: "x", numeric: true }]);
      refuses(form, { ...x, where: "x>5" }, "NOT_A_NUMBER", '"line 1"');
    }
  });

  test("a field may first appear far down JSON Lines", () => {
    const text = jsonl([...times(3000, () => ({ a: 1 })), { tags: { s: "200" }, x: 7 }]);
    expect(read(text, { ...x, where: "tags.s=200" })).toEqual({ x: [7] });
  });

  test("messages and placeOf give the file's own lines", () => {
    const text = "k,x\na,1\nb,2\na,\nb,4\na,5";
    refuses(text, { ...x, where: "k=a" }, "MISSING_VALUE", "Line 4");
    const table = parseTable(text, { ...x, where: "k=a", missing: "drop" });
    expect([table.n, table.dropped, ...[0, 1, 2].map(table.placeOf)]).toEqual([2, 1, "line 2", "line 4", "line 6"]);
    expect(table.diagnostics[0].message).toContain("Kept 3 of 5 rows");
  });

  test("numbers are compared as the file writes them", () => {
    expect(read("x;v\n1;1.204\n2;987,5\n3;2,5", { ...x, where: "v>1000" }).x).toEqual([1]);
    expect(read("x\tv\n1\t1.204\n2\t987.5\n3\t2.5", { ...x, where: "v<5" }).x).toEqual([1, 3]);
    refuses("x;v\n1;1.204\n2;3", { ...x, where: "v>1000" }, "AMBIGUOUS_NUMBER", "Line 2");
    const ids = "x,id\n1,12345678901234567891\n2,12345678901234567892";
    expect(read(ids, { ...x, where: "id=12345678901234567892" }).x).toEqual([2]);
  });

  test("a total is not let in by a filter, nor doubted if it is filtered out", () => {
    const body = `k,x\n${times(8, (i) => `${"ab"[i % 2]},${i + 1}`).join("\n")}`;
    refuses(`${body}\n,36`, { ...x, where: "x>2" }, "TOTALS_ROW");
    expect(read(`${body}\nTotal,36`, { ...x, where: "x>6" }).x).toEqual([7, 8]);
    expect(read(`${body}\nAverage,4.5`, { ...x, where: "k=a" }).x).toEqual([1, 3, 5, 7]);
  });

  test("a code that differs only in letter case does not match, and is reported", () => {
    const table = parseTable("k,x\nVC,1\nvc,2\nVC,3", { ...x, where: "k=VC" });
    expect([plain(table).x, codes(table)]).toEqual([
      [1, 3],
      ["SIMILAR_LABELS", "ROWS_FILTERED"],
    ]);
  });

  test.each(["typed.parquet", "typed.feather"])("%s is filtered on columns that are not read", async (name) => {
    const prices = async (where) => plain(await readTable(fixture(name), { columns: ["price"], where })).price;
    expect(await prices("arm=b")).toEqual([-0.05, 0]);
    expect(await prices(["wait>=0", "day<2024-03-04"])).toEqual([1.234, -0.05]);
    expect(await prices(`big=${2n ** 62n + 2n}`)).toEqual([100]);
    expect(await prices("s.f1>1")).toEqual([100, 0]);
    await rejects(prices("arm=c"), "NO_ROWS_MATCH", '"a", "b"');
    await rejects(prices("arms=a"), "UNKNOWN_COLUMN", '"arm"');
  });

  test("a workbook is filtered, and its rows keep their numbers", async () => {
    const cells = [
      ["k", "x"],
      ["a", "text"],
      ["b", 2],
      ["b", 3],
    ].map((row) => row.map((value) => ({ value })));
    const table = await readTable(save("a.xlsx", await writeXlsx(cells).toBuffer()), { ...x, where: "k=b" });
    expect([plain(table).x, table.placeOf(0)]).toEqual([[2, 3], "row 3"]);
  });

  test("batches hold the filtered rows, and know where the latest are", async () => {
    const table = times(120_000, (i) => ({ k: i % 3, x: i }));
    const files = [
      [save("a.csv", `k,x\n${table.map(({ k, x }) => `${k},${x}`).join("\n")}`), 2],
      [save("a.jsonl", jsonl(table)), 1],
    ];
    for (const [path, first] of files) {
      const batches = readBatches(path, { ...x, where: "k!=0" });
      let all = [];
      for await (const batch of batches) {
        expect(batches.summary.placeOf(all.length)).toBe(`line ${batch.x[0] + first}`);
        all = all.concat([...batch.x]);
      }
      expect(all).toEqual(table.filter(({ k }) => k !== 0).map(({ x }) => x));
      expect(batches.summary.placeOf(0)).toBeUndefined();
    }
  });
});

describe("path", () => {
  const document = JSON.stringify({ a: { "b.c": [{ x: 1 }, { x: 2 }], d: [{ t: [3, 4] }], e: 5 } });

  test("it leads to records, through dotted keys and positions", () => {
    expect(read(document, { path: "a.b.c" })).toEqual({ x: [1, 2] });
    expect(read(document, { path: "a.d.0.t" })).toEqual({ column1: [3, 4] });
    expect(read(document, { path: "a.d.0.t", where: "column1>3" })).toEqual({ column1: [4] });
  });

  test("it applies to each line, and to each document of an array", () => {
    const lines = [{ r: [{ x: 1 }, { x: 2 }] }, { r: { x: 3 } }];
    for (const text of [jsonl(lines), JSON.stringify(lines)]) expect(read(text, { path: "r" }).x).toEqual([1, 2, 3]);
    refuses(jsonl([...lines, { r: [{ x: 4 }, {}] }]), { path: "r" }, "MISSING_VALUE", 'Line 3, item 2 of "r"');
    refuses(jsonl([...lines, { s: 1 }]), { path: "r" }, "UNKNOWN_PATH", "Line 3");
    expect(parseTable(jsonl([...lines, { s: 1 }]), { path: "r", missing: "drop" })).toMatchObject({ n: 3, dropped: 1 });
    refuses(jsonl(lines), { ...x, path: "q", missing: "drop" }, "UNKNOWN_PATH", '"r"');
  });

  test("a wrong path shows what is there", () => {
    refuses(document, { path: "a.rows" }, "UNKNOWN_PATH", 'no "rows" under "a"', 'path: "a.b.c"');
    refuses(document, { path: "a.e" }, "UNKNOWN_PATH", "has 5");
    refuses(document, { path: "a.d.t" }, "UNKNOWN_PATH", 'path: "a.d" and explode: "t"');
    refuses(document, { path: "__proto__" }, "UNKNOWN_PATH");
    refuses("x\n1", { path: "a" }, "INVALID_OPTION", "csv");
    refuses("x\n1", { explode: "a" }, "INVALID_OPTION", "csv");
  });
});

describe("explode", () => {
  const runs = jsonl([
    {
      k: "a",
      t: [1, 2],
      code: [0, 1],
      g: [
        { n: "p", s: [5, 6] },
        { n: "q", s: [7] },
      ],
    },
    { k: "b", t: [3], code: [0], g: [{ n: "p", s: [8] }] },
  ]);

  test("each item is a row, with its parents' fields", () => {
    expect(read(runs, { explode: "t", columns: [label("k"), "t"] })).toEqual({ k: ["a", "a", "b"], t: [1, 2, 3] });
    for (const explode of [["g", "g.s"], ["g.s", "g"], "G.s"]) {
      const columns = [label("k"), label("g.n"), "g.s"];
      expect(read(runs, { explode, columns })).toEqual({ k: [..."aaab"], "g.n": [..."ppqp"], "g.s": [5, 6, 7, 8] });
    }
    expect(read('{"m":[[1,2],[3]]}', { explode: ["m", "m"] })).toEqual({ m: [1, 2, 3] });
  });

  test("a document's own fields are repeated too", () => {
    const text = JSON.stringify({ run: { k: "a" }, s: [{ x: 1 }, { x: 2 }], other: [{}] });
    expect(read(text, { explode: "s", columns: [label("run.k"), "s.x"] })).toEqual({
      "run.k": ["a", "a"],
      "s.x": [1, 2],
    });
  });

  test("lists side by side go in step, and never multiply", () => {
    expect(read(runs, { explode: ["t", "code"], columns: ["t"], where: "code=0" }).t).toEqual([1, 3]);
    refuses('{"a":[1,2],"b":[3]}', { explode: ["a", "b"] }, "RAGGED_ROW", '"a" has 2 items');
  });

  test("an empty list is a missing value, and a bad item is placed", () => {
    const text = '{"t":[1,2]}\n{"t":[]}\n{}';
    refuses(text, { explode: "t" }, "MISSING_VALUE", "Line 2,");
    expect(parseTable(text, { explode: "t", missing: "drop" })).toMatchObject({ n: 2, dropped: 2 });
    refuses('{"t":[1]}\n{"t":[2,"x"]}', { explode: "t" }, "NOT_A_NUMBER", 'Line 2, item 2 of "t"');
    refuses('{"t":[]}\n{"t":[]}', { explode: "t" }, "EMPTY_DATA", "empty in every record");
    refuses(runs, { explode: "cod" }, "UNKNOWN_COLUMN", 'Did you mean "code"');
    refuses(runs, { explode: "s" }, "UNKNOWN_COLUMN", '"g.s"');
    refuses(runs, { columns: [label("k")], where: "t>1" }, "INVALID_CELL", 'explode: "t"');
  });

  test("pooling several lists is reported", () => {
    expect(codes(parseTable(runs, { explode: "t", columns: ["t"] }))).toEqual(["LISTS_POOLED"]);
    expect(codes(parseTable(runs, { explode: "t", columns: ["t", label("k")] }))).toEqual([]);
    expect(codes(parseTable(runs, { explode: "t", columns: ["t"], where: "k=a" }))).toEqual(["ROWS_FILTERED"]);
  });
});

describe("map", () => {
  const text = "k,x,w,ok\nC,C,2.5,yes\nI,I,1,no\nP,0.5,3,yes";

  test("it recodes text among numbers, and leaves numbers, labels and other columns alone", () => {
    for (const map of ["C=1,I=0", { C: 1, I: 0 }]) {
      const found = read(text, { columns: [label("k"), "x", "w", "ok"], map });
      expect(found).toEqual({ k: [..."CIP"], x: [1, 0, 0.5], w: [2.5, 1, 3], ok: [1, 0, 1] });
    }
    expect(read("k,x\nu,C\nv,I", { map: "C=1,I=0" })).toEqual({ x: [1, 0] });
    expect(read("k,x\nu,C\nv,I", { map: "C=1,I=0", rest: "all" })).toEqual({ k: ["u", "v"], x: [1, 0] });
  });

  test("classes may become other classes", () => {
    const columns = ["p", "t"].map((name) => ({ name, type: "class" }));
    const found = read("p,t\ncat,dog\noak,cat", { columns, map: "cat=pet,dog=pet,oak=tree" });
    expect(found).toEqual({ p: ["pet", "tree"], t: ["pet", "pet"] });
  });

  test.each(["P", "N", "c", "yes", "None"])("%s is unmapped, even if rows may be dropped", (cell) => {
    const options = { ...x, map: "C=1,I=0", missing: "drop" };
    refuses(`x,y\nC,1\nI,1\n${cell},1`, options, "UNMAPPED_VALUE", "Line 4", `Add a value for "${cell}"`);
  });

  test("a filter sees the text as it was written, and an idle map is reported", () => {
    expect(read("x\nC\nN\nI", { ...x, map: "C=1,I=0", where: "x!=N" }).x).toEqual([1, 0]);
    expect(codes(parseTable("x\n1\n2", { map: "C=1" }))).toEqual(["MAP_UNUSED"]);
  });

  test.each([["C"], ["C=1,C=0"], ["1=0"], ["C="], [""], [{}], [{ C: Number.NaN }], [["C=1"]], [null]])(
    "%j is malformed",
    (map) => refuses(text, { ...x, map }, "INVALID_OPTION", "map"),
  );
});

describe("rows that are not one sample", () => {
  const long = (factor) =>
    jsonl(times(40, (i) => ({ what: i % 2 ? "bytes" : "ms", x: (10 + i) * (i % 2 ? factor : 1) })));

  test("quantities on different scales are reported, and groups that merely differ are not", () => {
    expect(codes(parseTable(long(1000), x))).toEqual(["MIXED_ROWS"]);
    expect(codes(parseTable(long(20), x))).toEqual([]);
    expect(codes(parseTable(long(1000), { columns: ["x", label("what")] }))).toEqual([]);
  });

  test("an id that comes again is reported, however far down, unless it is read", () => {
    const text = jsonl(times(3000, (i) => ({ doc_id: i % 1500, pass: i < 1500 ? "one" : "two", x: i % 2 })));
    expect(parseTable(text, x).diagnostics[0].message).toMatch(/Line 1501 .* where: "pass=one"/);
    for (const other of [label("pass"), { name: "doc_id", type: "id" }]) {
      expect(codes(parseTable(text, { columns: ["x", other] }))).toEqual([]);
    }
  });
});
