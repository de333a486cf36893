import { list, RedealError, show, suggest } from "@redeal/core";
import { finder, fold, isFilled, kindOf, type Row, textOf } from "./cells.js";
import type { Collector } from "./collector.js";
import type { Context } from "./context.js";
import { Grid } from "./grid.js";
import { checkLimit, LIMITS } from "./options.js";

type Sheet = { sheet: string; data: Row[] };

const CELL = /<(?:\w+:)?c [^<>]*?\br="([A-Z]{1,3})(\d+)"[^<>]*?(?<!\/)>/g;

/** The library unpacks everything and pads each sheet to a rectangle, so one stray far cell could fill the memory. */
async function checkSize(bytes: Buffer): Promise<void> {
  const { unzipSync } = await import("fflate");
  let size = 0;
  const filter = ({ name, originalSize }: { name: string; originalSize: number }): boolean => {
    if (name.endsWith(".xml")) size += originalSize;
    checkLimit(size, LIMITS.workbookBytes, "The unpacked workbook", "bytes", "Save the sheet as CSV.");
    return /worksheets\/[^/]+\.xml$/.test(name);
  };
  for (const xml of Object.values(unzipSync(bytes, { filter }))) {
    let [rows, columns] = [0, 0];
    for (const [, letters, row] of new TextDecoder().decode(xml).matchAll(CELL)) {
      rows = Math.max(rows, Number(row));
      let column = 0;
      for (const letter of letters) column = 26 * column + letter.charCodeAt(0) - 64;
      columns = Math.max(columns, column);
    }
    checkLimit(rows * columns, LIMITS.sheetCells, "A sheet", "cells", "Clear stray cells, or save the table as CSV.");
  }
}

function chooseSheet(sheets: Sheet[], context: Context): Sheet {
  const { sheet: wanted, columns } = context.settings;
  const names = sheets.map(({ sheet }) => sheet);
  if (wanted !== undefined) {
    const named = typeof wanted === "string" ? finder(names)(wanted)[0] : undefined;
    const found = sheets[named ?? Number(wanted) - 1];
    if (found) return found;
    throw new RedealError("UNKNOWN_SHEET", `There is no sheet ${show(wanted)}. ${suggest(String(wanted), names)}`);
  }
  const top = ({ data }: Sheet): unknown[] => data.slice(0, 200).flat();
  const used = sheets.filter(({ data }) => data.some((row) => row.some(isFilled)));
  if (used.length <= 1) return used[0] ?? { sheet: "", data: [] };
  const tables = used.filter((sheet) => top(sheet).filter((cell) => /number|truth/.test(kindOf(cell))).length > 1);
  const fitting = (tables.length > 0 ? tables : used).filter((sheet) => {
    const texts = new Set(top(sheet).map((cell) => fold(textOf(cell))));
    return columns.every(({ name, optional }) => optional || texts.has(fold(name)));
  });
  const chosen = fitting.length === 1 ? fitting[0] : tables.length === 1 ? tables[0] : undefined;
  if (chosen) {
    context.note("SHEET_CHOSEN", `Read sheet ${show(chosen.sheet)}, the only one that fits. Pass --sheet for another.`);
    return chosen;
  }
  const choices = list((fitting.length > 0 ? fitting : used).map(({ sheet }) => sheet));
  const cause = fitting.length > 0 ? "Several sheets could hold the data" : "No sheet has all the columns asked for";
  throw new RedealError("SHEET_REQUIRED", `${cause}. Pass --sheet with one of ${choices}.`);
}

/** Reads one sheet of a workbook. */
export async function readXlsx(bytes: Buffer, collector: Collector): Promise<void> {
  const { context } = collector;
  await checkSize(bytes);
  const { default: readWorkbook } = await import("read-excel-file/node");
  const { data } = chooseSheet(await readWorkbook(bytes), context);
  context.unit = "row";
  const grid = new Grid(collector);
  for (let i = context.settings.skip ?? 0; i < data.length; i++) grid.add(data[i], i + 1);
  grid.end();
}
