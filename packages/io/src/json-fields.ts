/** A JSON object. */
export type Fields = Record<string, unknown>;

/** How far down the fields of a record get names. */
export const DEEPEST = 8;

/** Whether a value is a JSON object. */
export const isRecord = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Calls `visit` on each value of a record. A nested one has a dotted name, such as `scores.f1`. */
export function eachField(record: Fields, visit: (name: string, value: unknown) => void, prefix = "", depth = 0): void {
  for (const key in record) {
    const value = record[key];
    if (isRecord(value) && depth < DEEPEST) eachField(value, visit, `${prefix}${key}.`, depth + 1);
    else visit(prefix + key, value);
  }
}
