// What to pass to reach the values in nested JSON. It is found from the shape alone, and only ever suggested.
import { list, show, type Text } from "@redeal/core";
import { fold } from "./cells.js";
import { DEEPEST, isRecord } from "./json-fields.js";

/** Items of each list, and values in all, that are looked at. */
const ITEMS = 30;
const VALUES = 100_000;

/** The way to a value: its dotted name, and those of the lists that it lies in, outermost first. */
interface Route {
  readonly name: string;
  readonly lists: readonly string[];
  /** The length of the outermost list. */
  readonly length: number;
  readonly numeric: boolean;
}

function routesIn(roots: readonly unknown[]): Route[] {
  const routes = new Map<string, Route>();
  let budget = VALUES;
  // Breadth first, so that a deep and bulky field cannot use up the budget.
  let level = roots.slice(0, ITEMS).map((value) => ({ value, name: "", lists: [] as string[], length: 0 }));
  for (let depth = 0; depth < 2 * DEEPEST && level.length > 0; depth++) {
    const next: typeof level = [];
    for (const { value, name, lists, length } of level) {
      if (Array.isArray(value)) {
        const inner = { name, lists: [...lists, name], length: length || value.length };
        for (const item of value.slice(0, ITEMS)) if (budget-- > 0) next.push({ ...inner, value: item });
      } else if (isRecord(value)) {
        for (const key in value) {
          if (budget-- > 0) next.push({ value: value[key], name: name ? `${name}.${key}` : key, lists, length });
        }
      } else if (value !== null && !routes.has(name)) {
        routes.set(name, { name, lists, length, numeric: typeof value !== "string" });
      }
    }
    level = next;
  }
  return [...routes.values()];
}

/** Whether a dotted name is `wanted`, or ends in it. */
export const endsIn = (name: string, wanted: string): boolean => `.${fold(name)}`.endsWith(`.${fold(wanted)}`);

/** The option that explodes a list, and with it those that it lies in. */
const exploding = (lists: readonly string[]): Text => ({ option: "explode", value: lists[lists.length - 1] });

/** A sentence that names the longest lists of records in a document, or nothing. */
export function tablesIn(document: unknown): Text {
  const tables = routesIn([document]).filter(({ lists, name, numeric }) => lists[0] && (numeric || name !== lists[0]));
  const lengths = new Map(tables.map(({ lists, length }) => [lists[0], length]));
  const longest = [...lengths].sort(([, a], [, b]) => b - a).slice(0, 3);
  const choices = longest.map(([value, n], k) => [k ? " or " : "", { option: "path", value }, ` (${n} long)`]);
  return choices.length > 0 ? [" To read a list in it, pass ", choices, "."] : "";
}

/** A sentence on how to reach the field `wanted` in a document, or else on the lists that it has. */
export function inDocument(document: unknown, wanted: string | undefined): Text {
  const within = ({ name, lists }: Route, inner = name): string => inner.slice(lists[0].length + 1);
  const found = routesIn([document]).filter(
    (route) => wanted !== undefined && route.lists[0] && endsIn(route.name, wanted),
  );
  const steps = (route: Route): number => within(route).split(".").length;
  const [best] = found.sort((a, b) => a.lists.length - b.lists.length || steps(a) - steps(b) || b.length - a.length);
  if (!best) return tablesIn(document);
  const inner = best.lists.slice(1).map((name) => within(best, name));
  const options = [{ option: "path", value: best.lists[0] }, inner.at(-1) ? [" and ", exploding(inner)] : ""];
  return [" With ", options, within(best) ? `, there is a column ${show(within(best))}.` : ", it is the only column."];
}

/** A sentence on how to reach the field `wanted`, or else any numbers, that records hold further down. */
export function inRecords(records: readonly unknown[], wanted: string | undefined): Text | undefined {
  const found = routesIn(records).filter(({ name, lists, numeric }) =>
    wanted === undefined ? numeric && lists.length > 0 : endsIn(name, wanted),
  );
  const [best] = found.sort((a, b) => a.lists.length - b.lists.length || b.length - a.length);
  if (!best) return undefined;
  const names = found.filter(({ lists }) => lists.at(-1) === best.lists.at(-1)).map(({ name }) => name);
  if (best.lists.length === 0) return ` A nested field goes by its whole name: ${list(names)}.`;
  const columns = names.length === 1 ? "is a column" : "are the columns";
  return [" With ", exploding(best.lists), `, there ${columns} ${list(names)}.`];
}
