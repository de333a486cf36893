import type { Textbook } from "@redeal/core";

/**
 * A textbook interval of the score kind: the values that lie within z of their own standard errors of the estimate. Unlike
 * one that reads the error at the estimate, it has width at a bound. The term runs from `least` to 1.
 */
export function scoreTextbook(estimate: number, errorAt: (value: number) => number, least = 0): Textbook {
  return {
    standardError: errorAt(estimate),
    limit(z, factor) {
      let [near, far] = [estimate, z > 0 ? 1 : least];
      for (let i = 0; i < 52; i++) {
        const middle = (near + far) / 2;
        if (Math.abs(middle - estimate) < Math.abs(z) * factor * errorAt(middle)) near = middle;
        else far = middle;
      }
      return near;
    },
  };
}

/** Wilson's interval, for a score that varies about as a share of so many trials does. */
export const wilsonTextbook = (estimate: number, trials: number): Textbook =>
  scoreTextbook(estimate, (share) => Math.sqrt((share * (1 - share)) / trials));
