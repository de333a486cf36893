import { Random } from "@redeal/core";
import { keyOf } from "@redeal/core/engine";
import { expect } from "vitest";

/** Seeded generators of numbers, and of arrays of them. */
export function source(seed) {
  const random = new Random(keyOf(seed));
  const uniform = () => random.next();
  const exponential = () => -Math.log(uniform());
  return { uniform, exponential, normal: () => Math.sqrt(2 * exponential()) * Math.cos(2 * Math.PI * uniform()) };
}

export const repeat = (n, value) => Array.from({ length: n }, (_, i) => value(i));

export const average = (values) => values.reduce((a, b) => a + b, 0) / values.length;

export const codesOf = ({ diagnostics }) => diagnostics.map(({ code }) => code);

/** The share of `trials` in which `happens` does. Each trial gets its number as a seed. */
export const rate = (trials, happens) => average(repeat(trials, (seed) => Number(happens(seed))));

/** Expects a rate from `least` to `most`, within 3.3 standard errors: a false alarm once in 1,000. */
export function expectRate(trials, [least, most], happens) {
  const found = rate(trials, happens);
  const slack = (p) => 3.3 * Math.sqrt((p * (1 - p)) / trials);
  expect(found).toBeGreaterThanOrEqual(least - slack(least));
  expect(found).toBeLessThanOrEqual(most + slack(most));
}

export const covers = ({ lower, upper }, truth) => lower <= truth && truth <= upper;

/** Events of users, each in one arm. Users differ, and the arms do not. */
export function events({ uniform, normal }, users) {
  const rows = repeat(users, (user) => {
    const level = normal();
    return repeat(2 + Math.floor(12 * uniform()), () => ({ user, arm: user % 2 ? "b" : "a", x: level + normal() }));
  });
  return rows.flat();
}
