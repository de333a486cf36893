import type { Coefficient } from "./result.js";

/** A coefficient that is a logarithm to `base`, if there is one, as a ratio. Errors are carried over by the slope of the power. */
export function asRatio(term: Coefficient, base: number | undefined): Coefficient {
  if (!base) return term;
  const [estimate, lower, upper] = [term.estimate, term.lower, term.upper].map((value) => base ** value);
  const carried = (error: number, at: number): number => error && error * at * Math.log(base);
  return {
    ...term,
    estimate,
    lower,
    upper,
    standardError: carried(term.standardError, estimate),
    bias: carried(term.bias, estimate),
    monteCarloError: {
      lower: carried(term.monteCarloError.lower, lower),
      upper: carried(term.monteCarloError.upper, upper),
    },
    nullValue: 1,
  };
}
