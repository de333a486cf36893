import { list, RedealError, show, suggest } from "@redeal/core";
import { finder, fold, isFilled, kindOf, textOf } from "./cells.js";
import type { Collector } from "./collector.js";
import type { Context } from "./context.js";
import { Grid } from "./grid.js";
import { type Cells, openWorkbook, type Sheet } from "./workbook.js";

const SHEET = { option: "sheet" };

function chooseSheet(sheets: Sheet[], context: Context): Cells | undefined {
  const { sheet: wanted, columns } = context.settings;
  const names = sheets.map(({ name }) => name);
  if (wanted !== undefined) {
    const named = typeof wanted === "string" ? finder(names)(wanted)[0] : undefined;
    const found = sheets[named ?? Number(wanted) - 1];
    if (found) return found.read();
    throw new RedealError("UNKNOWN_SHEET", `There is no sheet ${show(wanted)}. ${suggest(String(wanted), names)}`);
  }
  const top = ({ rows }: Cells): unknown[] => rows.slice(0, 200).flat();
  const all = sheets.map(({ name, read }) => ({ name, ...read() }));
  const used = all.filter(({ rows }) => rows.some((row) => row?.some(isFilled)));
  if (used.length <= 1) return used[0];
  const tables = used.filter((sheet) => top(sheet).filter((cell) => /number|truth/.test(kindOf(cell))).length > 1);
  const fitting = (tables.length > 0 ? tables : used).filter((sheet) => {
    const texts = new Set(top(sheet).map((cell) => fold(textOf(cell))));
    return columns.every(({ name, optional }) => optional || texts.has(fold(name)));
  });
  const chosen = fitting.length === 1 ? fitting[0] : tables.length === 1 ? tables[0] : undefined;
  if (chosen) {
    const read = `Read sheet ${show(chosen.name)}, the only one that fits.`;
    context.note("SHEET_CHOSEN", [read, " Pass ", SHEET, " for another."]);
    return chosen;
  }
  const choices = list((fitting.length > 0 ? fitting : used).map(({ name }) => name));
  const cause = fitting.length > 0 ? "Several sheets could hold the data" : "No sheet has all the columns asked for";
  throw new RedealError("SHEET_REQUIRED", [`${cause}. Pass `, SHEET, ` with one of ${choices}.`]);
}

/** Gives the cells of a merged range its value. A row with nothing of its own stays empty, and a title stays one cell. */
function fillMerged({ rows, width, merged }: Cells, context: Context): void {
  for (const [[top, left], [bottom, right] = [top, left]] of merged) {
    const value = rows[top]?.[left];
    if (!isFilled(value)) continue;
    for (let i = top; i <= Math.min(bottom, rows.length - 1); i++) {
      const row = rows[i];
      if (!row?.some(isFilled)) continue;
      const isData = row.some((cell, j) => j !== left && /number|truth/.test(kindOf(cell)));
      for (let j = left; j <= Math.min(isData ? right : left, width - 1); j++) row[j] = value;
      if (i === top && !isData) continue;
      const first = `${context.at(top + 1)}: ${show(textOf(value))} is in merged cells`;
      context.note("MERGED_CELLS", `${first}. Each cell of a merged range was read as holding its value.`);
    }
  }
}

/** Reads one sheet of a workbook. */
export async function readXlsx(bytes: Uint8Array, collector: Collector): Promise<void> {
  const { context } = collector;
  const sheet = chooseSheet(await openWorkbook(bytes), context);
  if (!sheet) return;
  context.unit = "row";
  fillMerged(sheet, context);
  const grid = new Grid(collector);
  for (let i = context.settings.skip ?? 0; i < sheet.rows.length; i++) {
    const cells = sheet.rows[i];
    grid.add(cells ? Array.from({ length: sheet.width }, (_, j) => cells[j]) : [], i + 1);
  }
  grid.end();
}
