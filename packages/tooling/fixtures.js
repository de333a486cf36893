// Reference values and public data for tests. See fixtures/README.md and fixtures/CREDITS.md.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

export const fixturePath = (name) => fileURLToPath(new URL(`fixtures/${name}`, import.meta.url));

export const reference = (name) => JSON.parse(readFileSync(fixturePath(`${name}.json`), "utf8"));

export const hardCase = (name) => reference("hard-cases").cases.find((found) => found.name === name);

/** A fixture CSV as an object of numeric columns. */
export function dataset(name) {
  const lines = readFileSync(fixturePath(`${name}.csv`), "utf8")
    .trim()
    .split("\n");
  const [header, ...rows] = lines.map((line) => line.split(","));
  return Object.fromEntries(header.map((column, j) => [column, rows.map((row) => Number(row[j]))]));
}

/** The gap that the reference files bound: relative, or absolute for values under 1. */
export const gap = (actual, expected) => Math.abs(actual - expected) / Math.max(1, Math.abs(expected));

/** The error that `action` throws. */
export function thrown(action) {
  try {
    action();
  } catch (error) {
    return error;
  }
  throw new Error("Expected an error, but none was thrown.");
}
