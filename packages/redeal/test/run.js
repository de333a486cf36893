// Runs the built command as a user does, in a folder of its own.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { populations, sampleFrom } from "redeal";
import { afterAll, expect } from "vitest";

export const BIN = fileURLToPath(new URL("../bin/redeal.js", import.meta.url));

/** Columns as the text of a CSV file. */
export function csv(columns) {
  const names = Object.keys(columns);
  const rows = Array.from(columns[names[0]], (_, i) => names.map((name) => columns[name][i] ?? ""));
  return `${[names, ...rows].join("\n")}\n`;
}

/** What a library result looks like once it has been printed. */
export const printed = (result) => JSON.parse(JSON.stringify(result));

const noise = (seed) => Array.from(sampleFrom(populations.exponential(), 120, seed).value, (x) => +x.toFixed(3));
const each = (value) => Array.from({ length: 120 }, (_, i) => value(i));
const [first, second] = [noise(1), noise(2)];

/** 120 events of 40 users in two arms. */
export const events = {
  user: each((i) => `u${Math.floor(i / 3)}`),
  arm: each((i) => (i < 60 ? "Control" : "Treated")),
  x: first,
  y: each((i) => +(first[i] + second[i] + (i < 60 ? 0 : 2)).toFixed(3)),
};

/** A scratch folder that holds `files`, and ways to run redeal there. A command line is split at spaces. */
export function folder(files = {}) {
  const cwd = mkdtempSync(join(tmpdir(), "redeal-"));
  afterAll(() => rmSync(cwd, { recursive: true }));
  const path = (name) => join(cwd, name);
  for (const [name, text] of Object.entries({ "events.csv": csv(events), ...files })) {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), text);
  }
  function run(line, options = {}) {
    const words = Array.isArray(line) ? line : line.split(" ");
    const env = { ...process.env, COLUMNS: "100", REDEAL_DEBUG: "", ...options.env };
    return spawnSync(process.execPath, [BIN, ...words], { cwd, encoding: "utf8", ...options, env });
  }
  function json(line, options) {
    const { status, stdout, stderr } = run(`${line} --seed 1 --format json`, options);
    expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
    return JSON.parse(stdout);
  }
  /** The message of a refusal, which must have the exit code `status`, no result and no stack trace. */
  function refusal(line, status = 2, options = {}) {
    const outcome = run(line, options);
    expect(outcome.stderr).not.toMatch(/^\s+at /m);
    expect([outcome.status, outcome.stdout], outcome.stderr).toEqual([status, ""]);
    return outcome.stderr;
  }
  return { cwd, path, run, json, refusal };
}
