import { readFileSync } from "node:fs";
import { readTable } from "@redeal/io";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import writeXlsx from "write-excel-file/node";
import { codes, fixture, label, plain, read, rejects, scratch } from "./helpers.js";

const save = scratch();
const column = async (path, name, type, more) =>
  plain(await readTable(path, { columns: [{ name, type }], ...more }))[name];

describe.each(["typed.parquet", "typed.feather", "typed.arrows"])("%s", (name) => {
  const file = fixture(name);

  test.each([
    ["binary", ["0xfff0", "0xfff1", "0xfff2", "0xfff3"]],
    ["blank", ["0x09", "0x0a", "0x0d", "0x20"]],
    ["fixed", ["0x8000", "0x8001", "0x8002", "0x8003"]],
    ["text", [..."abcd"]],
    ["nanos", ["2024-03-01", ...[1, 2, 3].map((i) => `2024-03-01T00:00:00.00000000${i}`)]],
    [
      "micros",
      ["1969-12-31T23:59:59.999998", "1969-12-31T23:59:59.999999", "1970-01-01", "1970-01-01T00:00:00.000001"],
    ],
    ["day", [1, 2, 3, 4].map((i) => `2024-03-0${i}`)],
    ["big", [0n, 1n, 2n, 3n].map((i) => String(2n ** 62n + i))],
    ["unsigned", [1n, 2n, 3n, 4n].map((i) => String(2n ** 64n - i))],
    ["wide", [0n, 1n, 2n, 3n].map((i) => String(10n ** 20n + i))],
    ["arm", [..."abab"]],
  ])("the ids in %s lose nothing", async (key, ids) => expect(await column(file, key, "id")).toEqual(ids));

  test("decimals are numbers, and durations are seconds and say so", async () => {
    const table = await readTable(file, { columns: ["price", "wait", "clock"] });
    expect(plain(table)).toEqual({
      price: [1.234, -0.05, 100, 0],
      wait: [1.5, 0, -0.25, 90_000],
      clock: [30, 90, 150, 210],
    });
    expect(codes(table)).toEqual(["DURATION_VALUES"]);
  });

  test("a nested field has a dotted name, and is missing where its parent is", async () => {
    expect(await column(file, "s.f1", "number", { missing: "drop" })).toEqual([0.5, 1.5, 2.5]);
    expect(await column(file, "s.in.t", "number", { missing: "drop" })).toEqual([2, 7]);
    await rejects(column(file, "s.f1"), "MISSING_VALUE", 'Row 2, column "s.f1"');
  });

  test("lists and instants are not numbers", async () => {
    await rejects(column(file, "list", "id"), "INVALID_CELL");
    await rejects(column(file, "nanos"), "NOT_A_NUMBER");
  });
});

test("Feather is read past the first block of its compression", async () => {
  expect(await column(fixture("long.feather"), "x")).toEqual(Array.from({ length: 30_000 }, (_, i) => i % 7));
});

describe("a workbook", () => {
  const edited = async (rows, edit) => {
    const parts = unzipSync(await writeXlsx(rows).toBuffer());
    const replace = (name, from, to) => {
      parts[name] = strToU8(strFromU8(parts[name]).replace(from, to));
    };
    edit(replace, parts);
    return save("edited.xlsx", zipSync(parts));
  };
  const SHEET = "xl/worksheets/sheet1.xml";
  const merged = (rows, ...ranges) =>
    edited(rows, (replace) => {
      const cells = ranges.map((range) => `<mergeCell ref="${range}"/>`).join("");
      replace(SHEET, "</sheetData>", `</sheetData><mergeCells>${cells}</mergeCells>`);
    });

  test("has durations in seconds, and dates as text", async () => {
    const table = await readTable(fixture("typed.xlsx"), { columns: ["elapsed", "lap", label("day"), "metres"] });
    expect(plain(table)).toEqual({
      elapsed: [10.5, 90_010.5, 180_010.5, 270_010.5],
      lap: [61.25, 62.25, 63.25, 64.25],
      day: ["2024-03-01", "2024-03-01T06:00:00", "2024-03-01T12:00:00", "2024-03-01T18:00:00"],
      metres: [0.5, 1.5, 2.5, 3.5],
    });
    expect(codes(table)).toEqual(["DURATION_VALUES"]);
    await rejects(column(fixture("typed.xlsx"), "mixed"), "MIXED_UNITS", "a duration");
  });

  test("needs no styles part", async () => {
    const rows = [["x"], [{ value: 1.5, format: "0.00" }], [2]];
    const file = await edited(rows, (_, parts) => delete parts["xl/styles.xml"]);
    expect(await column(file, "x")).toEqual([1.5, 2]);
  });

  test("gives what a cell shows of rich text, formulas, long ids and errors, with or without addresses", async () => {
    const cells = [
      '<x:c t="inlineStr"><x:is><x:t>k</x:t></x:is></x:c>',
      '<c t="inlineStr"><is><r><t>R&amp;</t></r><r><t>D_x0021_&#128512;</t></r><rPh><t>guide</t></rPh></is></c>',
      '<c t="str"><f>A1&amp;"b"</f><v>kb</v></c>',
      '<c t="e"><v>#REF!</v></c>',
      "<c><v>12345678901234567891</v></c>",
    ];
    const xml = `<sheetData>${cells.map((cell) => `<row>${cell}</row>`).join("")}</sheetData>`;
    const file = await edited([["k"]], (replace) => replace(SHEET, /<sheetData>.*<\/sheetData>/s, () => xml));
    expect(await column(file, "k", "id", { missing: "drop" })).toEqual(["R&D!😀", "kb", "12345678901234567891"]);
  });

  test("may count its dates from 1904", async () => {
    const rows = [["day"], [{ value: new Date("2020-03-01"), format: "yyyy-mm-dd" }]];
    const file = await edited(rows, (replace) =>
      replace("xl/workbook.xml", /(<workbookPr\/>)?(?=<bookViews|<sheets)/, '<workbookPr date1904="1"/>'),
    );
    expect(await column(file, "day", "label")).toEqual(["2024-03-02"]);
  });

  test("has a merged value in each of its rows, but a merged title or note only once", async () => {
    const rows = [["Yields"], ["g", "h", "x"], ["a", "u", 1], [null, "v", 2], ["b", null, 4], ["Source: our own"]];
    const file = await merged(rows, "A1:C1", "A3:A4", "A5:B5", "A6:C6");
    const table = await readTable(file, { rest: "all" });
    expect(plain(table)).toEqual({ g: [..."aab"], h: [..."uvb"], x: [1, 2, 4] });
    expect(codes(table)).toEqual(["MERGED_CELLS", "TITLE_SKIPPED", "FOOTER_SKIPPED"]);
  });

  test("does not repeat a row whose cells are all merged with those below", async () => {
    const file = await merged([["g", "x"], ["a", 1], [], ["b", 2]], "A2:A3", "B2:B3");
    expect(await column(file, "x")).toEqual([1, 2]);
  });

  test("is told from other zip files", () =>
    rejects(readTable(save("a.zip", zipSync({ "a.csv": strToU8("x\n1") }))), "INVALID_FILE", "Unpack"));
});

describe("pandas' JSON", () => {
  const written = Object.entries(JSON.parse(readFileSync(fixture("pandas.json"), "utf8")));

  test.each(written)("of a %s holds its values", (name, text) => {
    const series = name.includes("series");
    const table = read(text, series ? {} : { rest: 2 });
    const v = [1.5, 2.5, 4];
    expect(Object.values(table)).toEqual(series ? [v] : [v, [7, 8, 9]]);
    if (text.includes('"v"')) expect(read(text, { columns: ["v"] })).toEqual({ v });
  });

  test("has its columns where the names asked for are, however few the rows", () => {
    expect(read('{"r":{"a":1,"b":2,"c":3},"s":{"a":4,"b":5,"c":6}}', { columns: ["b"] })).toEqual({ b: [2, 5] });
    expect(read('{"a":1,"b":2}', { columns: ["b"] })).toEqual({ b: [2] });
  });
});
