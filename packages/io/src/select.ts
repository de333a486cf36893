import { list, RedealError, show, suggest, type Text } from "@redeal/core";
import { columnKind, finder, isFilled, type Row } from "./cells.js";
import type { Context } from "./context.js";
import { type ColumnRequest, checkLimit, LIMITS, type Settings } from "./options.js";
import { isMapped } from "./recode.js";
import { DELIMITER, HEADER } from "./remedies.js";

/** A request, with the position of its column in the file. */
export interface Selected extends Required<Omit<ColumnRequest, "optional" | "asText">> {
  index: number;
}

/** What pandas and R call a column of row names. */
const INDEX_NAME = /^(Unnamed: 0(\.\d+)?|\.\.\.1|__index_level_\d+__)$/;
const ID_NAME = /(^|[\W_])(id|index)$/i;

/** Throws `TOO_LARGE` for too many columns. */
export function checkWidth(width: number): void {
  checkLimit(width, LIMITS.columns, "The table", "columns", "Give each observation a row of its own.");
}

/** The columns that the filter tests, one for each condition. */
export const filterRequests = ({ where }: Settings): Settings["columns"] =>
  where.map(({ field }) => ({ name: field, key: field, type: "label", optional: false, asText: false }));

/** The one column that each request means. An optional one that is absent is left out. */
export function findColumns(
  requests: Settings["columns"],
  names: readonly string[],
  hint: (name: string) => Text = () => "",
): Selected[] {
  const find = finder(names);
  return requests.flatMap(({ name, type, key, optional }) => {
    const found = find(name);
    if (found.length === 1) return [{ name: names[found[0]], type, key, index: found[0] }];
    if (found.length === 0) {
      if (optional) return [];
      throw new RedealError("UNKNOWN_COLUMN", [
        `There is no column ${show(name)}. ${suggest(name, names)}`,
        hint(name),
      ]);
    }
    const positions = found.slice(0, 2).map((i) => `${i + 1} (${show(names[i])})`);
    throw new RedealError("DUPLICATE_COLUMN", `${show(name)} names columns ${positions.join(" and ")}. Rename one.`);
  });
}

function onlyNumeric(others: Selected[], count: number, sample: readonly Row[], context: Context): Selected[] {
  if (others.length === count) return others;
  const { na, map } = context.settings;
  const numeric = others.filter(
    ({ index }) => !/word|missing/.test(columnKind(sample, index, na)) || isMapped(sample, index, map),
  );
  if (numeric.length === count && !numeric.some(({ name }) => ID_NAME.test(name))) return numeric;
  const choices = (numeric.length > count ? numeric : others).map(({ name }) => name);
  const wanted = count === 1 ? "the column" : `the ${count} columns`;
  throw new RedealError("COLUMN_REQUIRED", [
    others.length < count
      ? `Too few columns: ${count} of numbers must be left to read, but there are ${others.length}.`
      : [`Name ${wanted} to use with `, { option: "columns" }, `. Choose from ${list(choices)}.`],
    context.advise(),
  ]);
}

/** Finds the columns asked for. `header` has "" for a column with no name, and `sample` holds the first rows. */
export function selectColumns(header: readonly string[], sample: readonly Row[], context: Context): Selected[] {
  checkWidth(header.length);
  const { columns, rest } = context.settings;
  const names = header.map((name, i) => name || `column${i + 1}`);
  const named = header.some(Boolean);
  let hint: Text = "";
  if (!named && context.unit !== "record")
    hint = [" The first row was read as data; if it holds names, pass ", HEADER, "."];
  else if (context.delimiter && header.length === 1) hint = [" If there should be more columns, pass ", DELIMITER, "."];
  const chosen = findColumns(columns, names, (name) => [
    hint,
    context.advise(name),
    context.settings.whereNamed?.(name) ?? "",
  ]);
  if (!rest) return chosen;

  // A column that the filter holds at one value has nothing to tell.
  const find = finder(names);
  const fixed = context.settings.where.flatMap(({ field, operator }) => (operator === "=" ? find(field) : []));
  const taken = new Set([...chosen.map(({ index }) => index), ...fixed]);
  const used = names.flatMap((_, i) => (header[i] || sample.some((row) => isFilled(row[i])) ? [i] : []));
  const type = rest === "all" ? "infer" : "number";
  const others: Selected[] = [];
  for (const index of used.filter((i) => !taken.has(i))) {
    const name = names[index];
    if (INDEX_NAME.test(name) || name === context.index || (named && !header[index] && index === used[0])) {
      context.note("INDEX_SKIPPED", `Column ${show(name)} was taken for row names and left out. Name it to use it.`);
    } else others.push({ name, type, key: name, index });
  }
  const all = [...chosen, ...(rest === "all" ? others : onlyNumeric(others, rest, sample, context))];
  const keys = new Set<string>();
  for (const { key } of all) {
    if (keys.has(key)) throw new RedealError("DUPLICATE_COLUMN", `Two columns are named ${show(key)}. Rename one.`);
    keys.add(key);
  }
  return all;
}
