/**
 * Where an increasing `f` is 0, given that it is so between `low` and `high`. By false position, halving the weight
 * of an end that stays put (the Illinois rule), since each call of `f` is an incomplete beta function.
 */
export function solve(f: (x: number) => number, low: number, high: number): number {
  let [a, b, fa, fb] = [low, high, f(low), f(high)];
  if (!(fa < 0)) return low;
  if (!(fb > 0)) return high;
  for (let i = 0; i < 200 && fb !== 0 && Math.abs(b - a) > 1e-13 * Math.abs(b); i++) {
    // Far from the root a distribution function is flat, so every fourth step bisects.
    const x = i % 4 === 3 ? (a + b) / 2 : a + (b - a) * (fa / (fa - fb));
    const fx = f(x);
    if (Math.sign(fx) === Math.sign(fb)) fa /= 2;
    else [a, fa] = [b, fb];
    [b, fb] = [x, fx];
  }
  return b;
}
