import { readFileSync } from "node:fs";
import { rank } from "@redeal/rank";
import { cluster } from "@redeal/schemes";
import { expect, test } from "vitest";
import { battles, source } from "./helpers.js";

const asked = { battles: ["a", "b", "winner"], seed: 1, resamples: 999 };
const rowsOf = (lines) => lines.map((line) => line.split(",")).map(([a, b, winner]) => ({ a, b, winner }));
const times = (count, line) => Array(count).fill(line);
const field = [...times(30, "x,y,x"), ...times(10, "x,y,y"), ...times(30, "y,z,y"), ...times(10, "y,z,z")];
const termOf = ({ terms }, name) => terms.find(({ group }) => group === name);

test("ratings are those of R's glm, with a tie as half a win", () => {
  const [, ...lines] = readFileSync(new URL("../../../docs/public/data/votes.csv", import.meta.url), "utf8")
    .trim()
    .split("\n");
  const votes = lines
    .map((line) => line.split(","))
    .map(([voter, model_a, model_b, winner]) => ({ voter, model_a, model_b, winner }));
  const result = rank(votes, { ...asked, battles: ["model_a", "model_b", "winner"], scheme: cluster("voter") });
  const expected = [1148.485408153472, 1101.100437884328, 1008.40517074924, 955.264934554237, 786.744048658722];
  for (const [k, rating] of expected.entries()) expect(result.terms[k].estimate).toBeCloseTo(rating, 9);
  expect(result.scheme.units).toBe(60);
});

test("a winner is a name, a side or a tie, and a weight counts as repeats", () => {
  const lines = [...times(4, "x,y,x"), ...times(5, "y,x,b"), "x,y,tie", "y,x,Draw"];
  const { terms } = rank(rowsOf(lines), asked);
  expect(terms.map(({ estimate }) => Number(estimate.toFixed(9)))).toEqual([1200, 800]);
  const weighed = rowsOf(["x,y,x", "x,y,tie (bothbad)"]).map((row, k) => ({ ...row, w: [9, 2][k] }));
  expect(rank(weighed, { ...asked, weight: "w" }).terms[0].estimate).toBeCloseTo(1200, 9);
});

test.each([500, 20_000])("resamples of %i battles have the multinomial's spread", (count) => {
  const votes = battles(source(1), { truth: [1000, 1100], count });
  const share = votes.winner.map((side, i) => (side === "tie" ? 0.5 : Number(votes[side][i] === "1")));
  const mean = share.reduce((a, b) => a + b) / count;
  const error = Math.sqrt(share.reduce((sum, value) => sum + (value - mean) ** 2, 0)) / count;
  const drawn = rank(votes, { ...asked, resamples: 40_000 })
    .replicates("rating[1]")
    .map((rating) => 1 / (1 + 10 ** ((1000 - rating) / 200)));
  // The points of all the battles add up to a whole number of halves, which only a full resample gives.
  expect(drawn.every((value) => Math.abs(2 * count * value - Math.round(2 * count * value)) < 0.01)).toBe(true);
  expect(Math.abs(drawn.reduce((a, b) => a + b) / 40_000 - mean)).toBeLessThan((4 * error) / 200);
  const spread = Math.sqrt(drawn.reduce((sum, value) => sum + (value - mean) ** 2, 0) / 40_000);
  expect(Math.abs(spread / error - 1)).toBeLessThan(4 / Math.sqrt(2 * 40_000));
});

test("unbeaten and winless players are named, and get an open end", () => {
  const result = rank(rowsOf([...field, ...times(3, "new,z,new"), ...times(2, "old,x,x")]), { ...asked, pairs: "all" });
  expect(termOf(result, "new")).toMatchObject({ upper: Infinity, rankLower: 1, failed: 0 });
  expect(termOf(result, "old")).toMatchObject({ lower: -Infinity, rankUpper: 5, failed: 0 });
  // Three wins and one added tie are odds of 3.5 to 0.5.
  expect(termOf(result, "new").estimate - termOf(result, "z").estimate).toBeCloseTo(400 * Math.log10(7), 8);
  expect(termOf(result, "new").rankUpper).toBe(5);
  const named = result.diagnostics.filter(({ code }) => code === "UNBOUNDED_RATING").map(({ terms }) => terms);
  expect(named).toEqual([["rating[new]"], ["rating[old]"]]);
});

test("a player who is unbeaten only in resamples is named, and none is dropped", () => {
  const result = rank(rowsOf([...field, ...times(9, "new,x,new"), "new,x,x"]), asked);
  expect(result.replicates("rating[new]").every((rating) => rating < 2000)).toBe(true);
  const { message } = result.diagnostics.find(({ code }) => code === "THIN_RECORD");
  expect(message).toContain('"new"');
  // A resample misses the one loss with probability 1/e.
  expect(Math.abs(Number(/(\d+) of 999/.exec(message)[1]) - 999 / Math.E)).toBeLessThan(4 * Math.sqrt(999 * 0.233));
});

test("a long chain of one-sided results is ordered", () => {
  const lines = Array.from({ length: 11 }, (_, k) => times(2000, `p${k},p${k + 1},a`)).flat();
  const { terms } = rank(rowsOf(lines), { ...asked, resamples: 199 });
  expect(terms.map(({ group, rankLower, rankUpper }) => [group, rankLower, rankUpper])).toEqual(
    terms.map((_, k) => [`p${k}`, k + 1, k + 1]),
  );
});

test.each([
  ["x,y,z", "UNKNOWN_WINNER", /index 80 is between "x" and "y", but its winner is "z"/],
  ["tie,x,tie", "UNKNOWN_WINNER", /names a player and also/],
  ["x,x,tie", "SELF_BATTLE", /"x" against itself/],
  ["p,q,p", "UNCONNECTED_PLAYERS", /"p", "q"; "x", "y", "z"/],
])("the battle %s is refused", (line, code, message) => {
  expect(() => rank(rowsOf([...field, line]), asked)).toThrow(
    expect.objectContaining({ code, message: expect.stringMatching(message) }),
  );
});
