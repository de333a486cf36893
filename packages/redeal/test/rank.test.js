import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";

const bin = fileURLToPath(new URL("../bin/redeal.js", import.meta.url));
const redeal = (words, input) =>
  spawnSync(process.execPath, [bin, "rank", "--seed", "1", ...words.split(" ")], { input, encoding: "utf8" });
const VOTES = `left,right,won\n${"1,2,1\n2,1,right\n1,2,tie\n2,10,2\n10,2,2\n10,2,10\n".repeat(20)}`;

test("rank reads players that are numbers, and winners of every form", () => {
  const { terms } = JSON.parse(redeal("--battles left,right,won --format json", VOTES).stdout);
  expect(terms.map(({ group }) => group)).toEqual(["1", "2", "10"]);
  expect(terms[0].estimate - terms[1].estimate).toBeCloseTo(400 * Math.log10(5), 8);
});

test("rank finds the only column of scores, and puts the lowest first if asked", () => {
  const rows = Array.from({ length: 24 }, (_, i) => `${"ab"[i % 2]},${i >> 1},${10 * (i % 2) + (i % 5)}\n`).join("");
  const { stdout } = redeal("--group lib --id case --lower-is-better --format csv", `lib,case,ms\n${rows}`);
  expect(stdout).toMatch(/^group,rank,rankLower,rankUpper,.*\na,1,1,1,.*\nb,2,2,2,/);
});

test.each([
  ["--column won", /Say what to rank/],
  ["--battles left,right", /three different columns/],
  ["--battles left,right,won --lower-is-better", /--lower-is-better has no effect with --battles/],
  ["--battles left,right,won --pairs some", /--pairs cannot be "some"/],
  ["--group left --column right --stat mean,sd", /by one number/],
])("rank %s is a usage error", (words, message) => {
  expect(redeal(words, VOTES)).toMatchObject({ status: 2, stdout: "", stderr: expect.stringMatching(message) });
});
