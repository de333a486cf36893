/** Censored times. A name ends in the percentage of rows that are censored. */
import { cluster, survival, survivalMedian } from "redeal";
import { type Cell, family, type Job } from "../cell.js";
import { single, versus } from "../jobs.js";
import { clusters, equal, rows } from "../populations.js";
import type { Source } from "../random.js";
import { greenwood, greenwoodMedian } from "../textbook/survival.js";

/** A time with this cumulative hazard, and another that cuts short that `share` of them. Both are Weibull. */
function followed(random: Source, share: number, shape = 1, hazard = random.exponential()): { x: number; y: number } {
  const cut = (random.exponential() * (1 - share)) / share;
  return { x: Math.min(hazard, cut) ** (1 / shape), y: Number(hazard <= cut) };
}

/** Entry is spread evenly up to the end of a study, which is `length` long. */
function staggered(random: Source, length: number): { x: number; y: number } {
  const [time, cut] = [random.exponential(), length * random.uniform()];
  return { x: Math.min(time, cut), y: Number(time <= cut) };
}

const MEDIAN = survivalMedian("x", "y");
const BY_MEDIAN = single(MEDIAN, greenwoodMedian);
const heightAt = (at: number): Job => single(survival(at, "x", "y"), (data) => greenwood(data, at));

// Each half of a squared normal is shared by a cluster, and the two halves add up to an exponential.
const centres = clusters(equal(6), (r) => {
  const shared = r.normal() ** 2 / 2;
  return () => followed(r, 0.3, 1, shared + r.normal() ** 2 / 2);
});

const arms = rows((r, i) => {
  const { x, y } = followed(r, 0.3);
  return { x: x * (i % 2 ? 1.5 : 1), y, g: i % 2 };
});

export const censored: Cell[] = family("survival", [
  ["median-20", rows((r) => followed(r, 0.2)), BY_MEDIAN, [25], Math.LN2],
  ["median-weibull-40", rows((r) => followed(r, 0.4, 2)), BY_MEDIAN, [50], Math.sqrt(Math.LN2)],
  ["median-staggered-60", rows((r) => staggered(r, 1.13)), BY_MEDIAN, [200], Math.LN2],
  ["height-20", rows((r) => followed(r, 0.2)), heightAt(1), [25], Math.exp(-1)],
  ["height-60", rows((r) => followed(r, 0.6)), heightAt(0.7), [50, 200], Math.exp(-0.7)],
  ["early-staggered-40", rows((r) => staggered(r, 2.23)), heightAt(0.15), [60], Math.exp(-0.15)],
  ["median-clustered-30", centres, single(MEDIAN, undefined, { scheme: cluster("c") }), [20], Math.LN2],
  ["median-ratio-30", arms, versus(MEDIAN, undefined, { contrast: "ratio" }), [120], 1.5],
  ["height-difference-30", arms, versus(survival(0.7, "x", "y")), [60], Math.exp(-0.7 / 1.5) - Math.exp(-0.7)],
]);
