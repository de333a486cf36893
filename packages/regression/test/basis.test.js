import { bootstrap, Random } from "@redeal/core";
import { keyOf } from "@redeal/core/engine";
import { percentile } from "@redeal/percentile";
import { coefficients } from "@redeal/regression";
import fc from "fast-check";
import { expect, test } from "vitest";

// Plain data is whitened through its Gram matrix, and awkward data by Gram–Schmidt. These cross from one to the other.
test("a fit keeps its digits however nearly the predictors repeat one another, and however well they fit", () => {
  const power = fc.integer({ min: 0, max: 16 });
  fc.assert(
    fc.property(fc.integer(), power, power, fc.constantFrom(8, 64, 1024), (seed, closeness, quiet, pairs) => {
      const random = new Random(keyOf(seed));
      const whole = () => Array.from({ length: pairs }, () => random.integer(1000)).flatMap((value) => [value, value]);
      const [a, gap] = [whole(), whole()];
      const b = a.map((value, i) => value + gap[i] / 2 ** closeness);
      // Each row has a twin with the opposite error, so the fit is exactly 5 + 2a − 3b.
      const y = whole().map((error, i) => 5 + 2 * a[i] - 3 * b[i] + ((i % 2 ? 1 : -1) * error) / 2 ** quiet);
      const options = { interval: percentile(), resamples: 9, seed: 1 };
      const { terms } = bootstrap({ a, b, y }, coefficients({ target: "y" }), options);
      const allowed = 1e-10 * 2 ** closeness;
      expect(Math.abs(terms[1].estimate - 2)).toBeLessThan(allowed);
      expect(Math.abs(terms[2].estimate + 3)).toBeLessThan(allowed);
      expect(Math.abs(terms[0].estimate - 5)).toBeLessThan(1000 * allowed);
    }),
    { seed: 1, numRuns: 200 },
  );
});
