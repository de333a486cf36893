import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import { gzipSync } from "node:zlib";
import { readBatches, readTable } from "@redeal/io";
import { strToU8, unzipSync, zipSync } from "fflate";
import { parquetWriteBuffer } from "hyparquet-writer";
import { expect, test } from "vitest";
import writeXlsx from "write-excel-file/node";
import { dataset, fixturePath } from "../../tooling/fixtures.js";
import { codes, fixture, label, plain, rejects, scratch } from "./helpers.js";

const save = scratch();
const parquet = (columnData, options) => Buffer.from(parquetWriteBuffer({ columnData, ...options }));
const workbook = (sheets) => writeXlsx(Object.entries(sheets).map(([sheet, data]) => ({ sheet, data }))).toBuffer();

function inChild(program, input, ...flags) {
  const script = `import { readBatches, readTable } from "@redeal/io"; ${program}`;
  const options = { input, cwd: import.meta.dirname, encoding: "utf8" };
  return JSON.parse(execFileSync(process.execPath, [...flags, "--input-type=module", "-e", script], options));
}

async function collect(batches) {
  const parts = [];
  for await (const columns of batches) parts.push(plain({ columns }));
  return parts;
}

test.each(["aircondit", "city", "diabetes", "law"])("the %s data set is read exactly", async (name) => {
  const table = await readTable(fixturePath(`${name}.csv`), { rest: "all" });
  expect([plain(table), table.diagnostics]).toEqual([dataset(name), []]);
});

test("an id is the same text in every format", async () => {
  const files = [
    save("a.csv", "id,x\n7.0,1\n12.0,2"),
    save("a.jsonl", '{"id":7}\n{"id":"12"}'),
    save("a.xlsx", await workbook({ s: [["id"], [7], ["12"]] })),
    save("a.parquet", parquet([{ name: "ID", data: [7n, 12n], type: "INT64" }])),
  ];
  for (const file of files) {
    expect((await readTable(file, { columns: [{ name: "id", type: "id" }] })).columns.id).toEqual(["7", "12"]);
  }
});

test("Parquet is read across row groups, with its nulls and types", async () => {
  const columnData = [
    { name: "x", data: [1.5, null, 3, 4, 5], type: "DOUBLE" },
    { name: "g", data: [..."ababa"], type: "STRING" },
    { name: "ok", data: [true, true, false, true, false], type: "BOOLEAN" },
    { name: "__index_level_0__", data: [0n, 1n, 2n, 3n, 4n], type: "INT64" },
  ];
  const file = save("no-extension", parquet(columnData, { rowGroupSize: 2 }));
  const table = await readTable(file, { rest: "all", missing: "drop" });
  expect(plain(table)).toEqual({ x: [1.5, 3, 4, 5], g: [..."aaba"], ok: [1, 0, 1, 0] });
  await rejects(readTable(file, { columns: ["x"] }), "MISSING_VALUE", 'Row 2, column "x"');
});

test("the one sheet that fits is read, and otherwise `sheet` must say", async () => {
  const sheets = {
    About: [["x is a length"]],
    A: [
      ["x", "y"],
      [1, 2],
    ],
    B: [
      ["x", "z"],
      [3, 4],
    ],
  };
  const file = save("b.xlsx", await workbook(sheets));
  const table = await readTable(file, { columns: ["z"] });
  expect([plain(table), codes(table)]).toEqual([{ z: [4] }, ["SHEET_CHOSEN"]]);
  await rejects(readTable(file, { columns: ["x"] }), "SHEET_REQUIRED", "Pass sheet", '"A", "B"');
  for (const sheet of ["b", 3, "3"])
    expect(plain(await readTable(file, { columns: ["x"], sheet }))).toEqual({ x: [3] });
  await rejects(readTable(file, { sheet: "Abuot" }), "UNKNOWN_SHEET", '"About"');
});

test("a date is a label, and not a number", async () => {
  const day = { value: new Date("2024-03-01"), format: "yyyy-mm-dd" };
  const file = save(
    "c.xlsx",
    await workbook({
      s: [
        ["day", "x"],
        [day, 1],
      ],
    }),
  );
  expect((await readTable(file, { columns: [label("day")] })).columns.day).toEqual(["2024-03-01"]);
  await rejects(readTable(file, { columns: ["day"] }), "NOT_A_NUMBER", "Row 2", "2024-03-01");
});

test("a sheet with a stray far cell is refused before it fills the memory", async () => {
  const parts = unzipSync(await workbook({ s: [["x"], [1]] }));
  const far = '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row></sheetData>';
  const name = "xl/worksheets/sheet1.xml";
  parts[name] = strToU8(Buffer.from(parts[name]).toString().replace("</sheetData>", far));
  await rejects(readTable(save("d.xlsx", zipSync(parts))), "TOO_LARGE", "cells");
});

test("other encodings are refused until `encoding` names them", async () => {
  const files = [
    ["windows-1252", Buffer.from("größe\n\x805\n\x806", "latin1")],
    ["utf-16le", Buffer.from("größe\r\n5\r\n6", "utf16le")],
  ];
  for (const [encoding, bytes] of files) {
    await rejects(readTable(save("e.csv", bytes)), "INVALID_ENCODING", "encoding", encoding);
    expect(plain(await readTable(save("e.csv", bytes), { encoding }))).toEqual({ größe: [5, 6] });
  }
  await rejects(readTable(save("e.csv", Buffer.from("x\n1", "utf16le"))), "INVALID_ENCODING", "utf-16le");
  await rejects(readTable(save("e.csv", "1"), { encoding: "ansi" }), "INVALID_OPTION", "encoding");
});

test.each([
  ["a.csv", "größe\r\n5\r\n6"],
  ["a.json", '[{"größe":5},{"größe":6}]'],
  ["a.jsonl", '{"größe":5}\n{"größe":6}'],
])("%s is read in UTF-16 of either byte order, and gzipped", async (name, text) => {
  const marked = () => Buffer.from(`\ufeff${text}`, "utf16le");
  for (const bytes of [text, marked(), marked().swap16()]) {
    for (const file of [save(name, bytes), save(`${name}.gz`, gzipSync(bytes))]) {
      expect(plain(await readTable(file))).toEqual({ größe: [5, 6] });
    }
  }
});

test("files that cannot be read are named, with the cause", async () => {
  const empty = save("empty.csv", "");
  await rejects(readTable(empty), "EMPTY_DATA", "empty.csv");
  await rejects(readTable(save("header.csv", "x,y\n")), "EMPTY_DATA");
  await rejects(readTable(`${empty}.gone`), "FILE_UNREADABLE", "no such file");
  await rejects(readTable(dirname(empty)), "FILE_UNREADABLE", "folder");
  await rejects(readTable(save("a.zst", Buffer.from("28b52ffd0000", "hex"))), "INVALID_FILE", "compressed");
  await rejects(readTable(save("a.xls", Buffer.from("d0cf11e0a1b11ae1", "hex"))), "INVALID_FILE", ".xlsx");
  const whole = [
    gzipSync("x\n1\n".repeat(99_999)),
    readFileSync(fixture("a.feather")),
    await workbook({ s: [["x"], [1]] }),
    parquet([{ name: "x", data: [1], type: "DOUBLE" }]),
  ];
  for (const bytes of whole) await rejects(readTable(save("cut", bytes.subarray(0, -30))), "INVALID_FILE", "damaged");
});

test("standard input takes every format", async () => {
  const program = 'console.log(JSON.stringify([...Object.values((await readTable("-")).columns)[0]]))';
  const binary = [await workbook({ s: [["x"], [1], [2]] }), parquet([{ name: "x", data: [1, 2], type: "DOUBLE" }])];
  for (const input of ["1 2\n", '{"x":1}\n{"x":2}\n', ...binary]) {
    for (const bytes of [input, gzipSync(input)]) expect(inChild(program, bytes)).toEqual([1, 2]);
  }
});

test("batches hold the same rows as the whole table", async () => {
  const lines = Array.from({ length: 60_000 }, (_, i) => `é${i % 3};${i % 100 === 7 ? "" : `${i},5`}`);
  const total = lines.reduce((sum, _, i) => sum + (i % 100 === 7 ? 0 : i + 0.5), 0);
  const file = save("long.csv", `g;x\r\n${lines.join("\r\n")}\r\nTotal;${total}\r\n`);
  const options = { columns: [label("g"), "x"], missing: "drop" };
  const batches = readBatches(file, options);
  const parts = await collect(batches);
  const { columns, ...summary } = await readTable(file, options);
  expect(parts.length).toBeGreaterThan(2);
  expect({ g: parts.flatMap(({ g }) => g), x: parts.flatMap(({ x }) => x) }).toEqual(plain({ columns }));
  expect(batches.summary).toEqual({ ...summary, n: 59_400, dropped: 600 });
});

test("batches wait for a late decimal mark, and never contradict what they gave out", async () => {
  const late = (n) => save("late.csv", `x\n${"1.234\n".repeat(n)}1.234.567\n`);
  expect((await collect(readBatches(late(100_000))))[0].x[0]).toBe(1234);
  await rejects(collect(readBatches(late(1_100_000))), "MIXED_DECIMALS", "Line 1100002", "decimal");
});

test("batches of distinct ids fit in a heap far smaller than the file's values", () => {
  const text = Array.from({ length: 600_000 }, (_, i) => `a-rather-long-customer-key-${i},${i % 10}`).join("\n");
  const program = `let n = 0;
    for await (const { k } of readBatches("-", { columns: [{ name: "k", type: "id" }, "x"] })) n += k.length;
    console.log(n)`;
  expect(inChild(program, `k,x\n${text}`, "--max-old-space-size=32")).toBe(600_000);
});

test("no message names a flag, which a program could not pass", () => {
  const source = readFileSync(new URL("../dist/index.js", import.meta.url), "utf8");
  expect(source.match(/[ "'`]--[a-z]+/g)).toBe(null);
});

test("the text entry needs nothing from Node, and the file entry loads heavy readers on first use", () => {
  const imports = (entry) => {
    const source = readFileSync(new URL(`../dist/${entry}.js`, import.meta.url), "utf8");
    return [...new Set([...source.matchAll(/^import .*"(.+)";$/gm)].map(([, name]) => name))].sort();
  };
  expect(imports("text")).toEqual(["@redeal/core", "@redeal/core/engine", "papaparse"]);
  expect(imports("index")).toEqual([
    "@redeal/core",
    "@redeal/core/engine",
    "node:fs",
    "node:path",
    "node:stream",
    "papaparse",
  ]);
});
