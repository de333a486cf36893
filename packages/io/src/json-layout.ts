import { RedealError, show, type Text } from "@redeal/core";
import { finder } from "./cells.js";
import type { Context } from "./context.js";
import { inDocument } from "./json-advice.js";
import { type Fields, isRecord } from "./json-fields.js";

const zip = (names: unknown[], cells: unknown[]): Fields => Object.fromEntries(names.map((key, j) => [key, cells[j]]));

/** Whether any of `keys` is a column that was asked for. */
function isAsked(keys: string[], { settings }: Context): boolean {
  const find = finder(keys);
  return settings.columns.some(({ name }) => find(name).length > 0);
}

/** An object of objects, whose outer keys are the columns (pandas' default) or the rows (`orient="index"`). */
function fromKeyed(document: Record<string, Fields>, context: Context): unknown[] {
  const [outer, values] = [Object.keys(document), Object.values(document)];
  if (values.some((fields) => Object.values(fields).some(isRecord))) return values;
  const inner = [...new Set(values.flatMap(Object.keys))];
  const numbered = (keys: string[]): boolean => keys.every((key) => /^\d+$/.test(key));
  let byColumn: boolean;
  if (isAsked(outer, context) !== isAsked(inner, context)) byColumn = isAsked(outer, context);
  else if (numbered(outer) !== numbered(inner)) byColumn = numbered(inner);
  else {
    byColumn = outer.length <= inner.length;
    const read = `The ${byColumn ? "inner" : "outer"} keys were read as the rows, since there are no fewer of them.`;
    context.note("LAYOUT_ASSUMED", `${read} If they are the columns, save the table as records.`);
  }
  if (!byColumn) return values;
  return inner.map((key) =>
    zip(
      outer,
      values.map((column) => column[key]),
    ),
  );
}

/** The records of a document: an array, an array under a key, columns, or the layouts of pandas' `to_json`. */
export function recordsOf(document: unknown, context: Context): unknown[] {
  if (!isRecord(document)) return Array.isArray(document) ? document : [document];
  const { columns, name, data, schema } = document;
  if (Array.isArray(columns) && Array.isArray(data) && data.every(Array.isArray)) {
    return data.map((row) => zip(columns, row));
  }
  const series = name !== undefined && !Array.isArray(name) && Array.isArray(document.index);
  if (series && Array.isArray(data)) return data.map((value) => zip([name ?? ""], [value]));
  if (isRecord(schema) && String(schema.primaryKey) === "index") context.index = "index";
  const { path, columns: asked } = context.settings;
  const advice = (): Text => inDocument(path === undefined ? document : { [path]: document }, asked[0]?.name);
  const arrays = Object.entries(document).filter((entry): entry is [string, unknown[]] => Array.isArray(entry[1]));
  const tables = arrays.filter(([, values]) => typeof values[0] === "object" && values[0] !== null);
  if (tables.length === 1) return tables[0][1];
  if (tables.length > 1) {
    const both = `${show(tables[0][0])} and ${show(tables[1][0])}`;
    throw new RedealError("INVALID_FILE", [`There are tables under both ${both}.`, advice()]);
  }
  if (arrays.length > 0) {
    const [[first, { length }]] = arrays;
    const uneven = arrays.find(([, values]) => values.length !== length);
    if (uneven) {
      const lengths = `${show(first)} has ${length} values, but ${show(uneven[0])} has ${uneven[1].length}`;
      throw new RedealError("RAGGED_ROW", [`Column ${lengths}. Give every column one value for each row.`, advice()]);
    }
    return Array.from({ length }, (_, i) => Object.fromEntries(arrays.map(([name, values]) => [name, values[i]])));
  }
  const values = Object.values(document);
  if (values.length > 0 && values.every(isRecord)) return fromKeyed(document as Record<string, Fields>, context);
  // One row is no sample, so unless its keys are asked for as columns, it is a series of values.
  return values.some(isRecord) || isAsked(Object.keys(document), context) ? [document] : values;
}
