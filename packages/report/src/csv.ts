import type { Fields } from "./document.js";
import { plain } from "./text.js";

/** How a spreadsheet's formula starts, also in a cell that a semicolon would split off. */
const FORMULA = /(^|;)(?=[\s"]*[=+\-@＝＋－＠])/g;
const NUMBER = /^-\d+(\.\d+)?(e[+-]?\d+)?$/i;

function cellOf(value: Fields[string]): string {
  if (typeof value === "number") return Number.isFinite(value) ? String(value) : "";
  if (typeof value !== "string") return String(value ?? "");
  const text = NUMBER.test(value) ? value : plain(value).replace(FORMULA, "$1'");
  return /[",;]|^\s|\s$/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** Records as one table of RFC 4180 cells, with every digit. A field that no record has gets no column. */
export function renderCsv(records: readonly Fields[]): string {
  const names = [...new Set(records.flatMap(Object.keys))].filter((name) =>
    records.some((record) => record[name] !== undefined),
  );
  const rows = [names, ...records.map((record) => names.map((name) => record[name]))];
  return rows.map((row) => `${row.map(cellOf).join(",")}\n`).join("");
}
