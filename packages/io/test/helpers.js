import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseTable } from "@redeal/io/text";
import { afterAll, expect } from "vitest";
import { thrown } from "../../tooling/fixtures.js";

export const fixture = (name) => fileURLToPath(new URL(`fixtures/${name}`, import.meta.url));

/** A table's columns as plain arrays. */
export const plain = ({ columns }) => Object.fromEntries(Object.entries(columns).map(([key, v]) => [key, [...v]]));

export const read = (text, options) => plain(parseTable(text, options));

export const codes = ({ diagnostics }) => diagnostics.map(({ code }) => code);

export const label = (name) => ({ name, type: "label" });

export function expectError(error, code, ...phrases) {
  expect(error.code, error.message).toBe(code);
  for (const phrase of phrases) expect(error.message).toContain(phrase);
}

export const refuses = (text, options, ...expected) =>
  expectError(
    thrown(() => parseTable(text, options)),
    ...expected,
  );

export const rejects = async (promise, ...expected) => expectError(await promise.catch((error) => error), ...expected);

/** Returns a function that saves a file in a folder which is removed after the tests. */
export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "redeal-io-"));
  afterAll(() => rmSync(folder, { recursive: true }));
  return (name, content) => {
    writeFileSync(join(folder, name), content);
    return join(folder, name);
  };
}
