// The option `path`.
import { RedealError, show, suggest, type Text } from "@redeal/core";
import { finder } from "./cells.js";
import { tablesIn } from "./json-advice.js";
import { isRecord } from "./json-fields.js";

/** The key that the first of `steps` name. A key may hold dots itself, so the most steps that fit are taken. */
function keyFor(value: object, steps: readonly string[]): [key: string, taken: number] | undefined {
  if (Array.isArray(value)) return /^\d+$/.test(steps[0]) && steps[0] in value ? [steps[0], 1] : undefined;
  for (let taken = steps.length; taken > 0; taken--) {
    const key = steps.slice(0, taken).join(".");
    if (Object.hasOwn(value, key)) return [key, taken];
  }
  const keys = Object.keys(value);
  const found = finder(keys)(steps[0]);
  return found.length === 1 ? [keys[found[0]], 1] : undefined;
}

/** How far a path leads: the value that was reached, and the steps that remain. */
export function follow(root: unknown, path: string): { value: unknown; left: string[] } {
  let [value, left] = [root, path.split(".")];
  while (left.length > 0 && typeof value === "object" && value !== null) {
    const found = keyFor(value, left);
    if (!found) break;
    [value, left] = [(value as Record<string, unknown>)[found[0]], left.slice(found[1])];
  }
  return { value, left };
}

/** The error for a path that leads to no records in `root`, which `subject` names. */
export function badPath(root: unknown, path: string, subject: string, more: Text = ""): RedealError {
  const { value, left } = follow(root, path);
  const reached = path.split(".").slice(0, -left.length).join(".");
  let problem: Text;
  if (left.length === 0) problem = [`has ${show(value)} at ${show(path)}, and no records.`, tablesIn(root)];
  else if (Array.isArray(value) && reached && !/^\d+$/.test(left[0])) {
    const both = [{ option: "path", value: reached }, " and ", { option: "explode", value: left.join(".") }];
    problem = [`has a list at ${show(reached)}. For a list in each of its records, pass `, both, "."];
  } else {
    const keys = isRecord(value) ? Object.keys(value) : [];
    const choices = keys.length > 0 ? ` ${suggest(left[0], keys)}` : "";
    problem = [`has no ${show(left[0])}${reached ? ` under ${show(reached)}` : ""}.${choices}`, tablesIn(root)];
  }
  return new RedealError("UNKNOWN_PATH", [`${subject} `, problem, more]);
}
