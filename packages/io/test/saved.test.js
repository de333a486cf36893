import { readTable } from "@redeal/io";
import { describe, expect, test } from "vitest";
import writeXlsx from "write-excel-file/node";
import { label, plain, scratch } from "./helpers.js";

const save = scratch();
const header = ["id", "group", "price", "passed"];
const body = [
  ["007", "contrôle", 1234.5, true],
  ["012", "処置", -980.25, false],
  ["013", "contrôle", 15000, true],
  ["020", "処置", 0.125, false],
];
const columns = [{ name: "id", type: "id" }, label("group"), "price", "passed"];
const expected = {
  id: ["007", "012", "013", "020"],
  group: ["contrôle", "処置", "contrôle", "処置"],
  price: [1234.5, -980.25, 15000, 0.125],
  passed: [1, 0, 1, 0],
};

const table = [header, ...body];
const change = (column, edit) => [header, ...body.map((row, i) => row.with(column, edit(row[column], i)))];
const price = (edit) => change(2, edit);
const local = (locale, options) => price((value) => value.toLocaleString(locale, options));
const money = { style: "currency", maximumFractionDigits: 3 };
const quote = (cell, delimiter) => (String(cell).includes(delimiter) ? `"${cell}"` : cell);
const csv = (rows, delimiter = ",") =>
  `${rows.map((row) => row.map((cell) => quote(cell ?? "", delimiter)).join(delimiter)).join("\n")}\n`;
const jsonl = ([names, ...rows]) =>
  `${rows.map((row) => JSON.stringify(Object.fromEntries(names.map((name, j) => [name, row[j]])))).join("\n")}\n`;

/** Ways to type the cells, which every format must read. */
const typed = {
  clean: table,
  "headers in another case": [header.map((name) => name.toUpperCase()), ...body],
  "spaces round cells": table.map((row) => row.map((cell) => ` ${cell}\u00a0`)),
  "invisible marks": table.map((row) => row.map((cell) => `\u200e${cell}\u200b`)),
  "decomposed accents": change(1, (text) => text.normalize("NFD")),
  "a label in another case": change(1, (text, i) => (i === 2 ? "CONTRÔLE " : text)),
  "a label with a full stop": change(1, (text, i) => (i === 2 ? `${text}.` : text)),
  "a label in full-width letters": change(1, (text, i) => (i === 2 ? "ｃｏｎtrôle" : text)),
  "yes and no": change(3, (truth, i) => ["Yes", "no", "YES ", "N"][i] ?? truth),
  "TRUE and FALSE in German": change(3, (truth) => (truth ? "WAHR" : "FALSCH")),
  "numbers as text": price(String),
  "thousands with commas": local("en-US"),
  "thousands with points, and decimal commas": local("de-DE"),
  "thousands with narrow spaces": local("fr-FR"),
  "thousands with apostrophes": local("de-CH"),
  "the Unicode minus": local("sv-SE"),
  "dollars and accounting parentheses": local("en-US", { ...money, currency: "USD", currencySign: "accounting" }),
  "euros after the number": local("de-DE", { ...money, currency: "EUR" }),
  "percent signs": price((value) => `${value}%`),
  exponents: price((value) => value.toExponential().toUpperCase()),
  "plus signs and a trailing minus": price((value) => (value < 0 ? `${-value}-` : `+${value}`)),
  "full-width digits": price((value) => value.toLocaleString("en-u-nu-fullwide")),
  "columns in another order": table.map((row) => row.toReversed()),
};

/** Ways to lay a sheet out. */
const laidOut = {
  "title rows": [["Prices, spring survey"], ["Exported", "2024-05-01"], [], ...table],
  "a title that is a column's name": [["price"], ...table],
  "a second header above": [["Item", null, "Outcome"], ...table],
  "empty rows": [[], header, [], body[0], [null, null, null, null], ...body.slice(1), [], []],
  "an empty first column": table.map((row) => [null, ...row]),
  "an empty last column": table.map((row) => [...row, null]),
  "an index column": table.map((row, i) => [i === 0 ? null : i - 1, ...row]),
  "a repeated header": [...table.slice(0, 3), header, ...body.slice(2)],
  "a total and footnotes": [
    ...table,
    ["Total", null, 15254.375, null],
    [],
    ["Source: our own survey"],
    ["* Not final"],
  ],
  "a sentence below": [...table, [], ["Figures may be revised"]],
  comments: [["# made by hand, twice"], ...table.slice(0, 2), ["# checked"], ...body.slice(1)],
};

const asText = {
  "a BOM": (text) => `\ufeff${text}`,
  CRLF: (text) => text.replaceAll("\n", "\r\n"),
  "CR alone": (text) => text.replaceAll("\n", "\r"),
  "CR CR LF": (text) => text.replaceAll("\n", "\r\r\n"),
  "mixed line ends": (text) => text.replace("\n", "\r\n"),
  "no last line end": (text) => text.trimEnd(),
  "empty lines": (text) => text.replaceAll("\n", "\n \n"),
  "a Markdown fence": (text) => `\`\`\`\n${text}\`\`\`\n`,
};

const same = async (name, content) =>
  expect(plain(await readTable(save(name, content), { columns }))).toEqual(expected);
const sheets = Object.entries({ ...typed, ...laidOut });

describe.each([",", ";", "\t", "|"])("CSV divided by %j", (delimiter) => {
  test.each(sheets)("reads the same with %s", (_, rows) => same("a.csv", csv(rows, delimiter)));
  test.each(Object.entries(asText))("reads the same with %s", (_, edit) => same("a.csv", edit(csv(table, delimiter))));
  test("reads the same with a sep= line", () => same("a.csv", `sep=${delimiter}\n${csv(table, delimiter)}`));
  test.each(["", " "])("reads the same with every cell quoted, after %j", (space) =>
    same("a.csv", table.map((row) => row.map((cell) => `"${cell}"`).join(delimiter + space)).join("\n")),
  );
});

describe("JSON Lines", () => {
  test.each(Object.entries(typed))("reads the same with %s", (_, rows) => same("a.jsonl", jsonl(rows)));
  test.each(Object.entries(asText))("reads the same with %s", (_, edit) => same("a.jsonl", edit(jsonl(table))));
  test("reads the same as one array", () => same("a.jsonl", `[\n${jsonl(table).trim().replaceAll("\n", ",\n")}\n]`));
  test("reads the same under another extension", () => same("a.json", jsonl(table)));
  test("reads the same with one key in another case", () => same("a.jsonl", jsonl(table).replace("price", "Price")));
});

describe("xlsx", () => {
  test.each(sheets)("reads the same with %s", async (_, rows) => same("a.xlsx", await writeXlsx(rows).toBuffer()));
});

test("columns lined up with spaces read the same", () =>
  same("a.txt", table.map((row) => row.map((cell) => String(cell).padStart(10)).join("")).join("\n")));

test("a Markdown table reads the same", () =>
  same("a.md", [header, header.map(() => "---"), ...body].map((row) => `| ${row.join(" | ")} |`).join("\n")));
