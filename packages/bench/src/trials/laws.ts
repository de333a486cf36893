/** Laws of one number, each with its exact mean. */
import type { Source } from "./random.js";

export interface Law {
  readonly mean: number;
  draw(random: Source): number;
}

const law = (mean: number, draw: Law["draw"]): Law => ({ mean, draw });

export const normal = (mean = 0, sd = 1): Law => law(mean, (r) => mean + sd * r.normal());
export const uniform: Law = law(0.5, (r) => r.uniform());
export const exponential = (mean = 1): Law => law(mean, (r) => mean * r.exponential());
export const gamma = (shape: number): Law => law(shape, (r) => r.gamma(shape));
export const beta = (a: number, b: number): Law => law(a / (a + b), (r) => r.beta(a, b));
export const poisson = (rate: number): Law => law(rate, (r) => r.poisson(rate));
export const coin = (p: number, unit = 1): Law => law(p * unit, (r) => unit * r.flip(p));
export const student = (df: number): Law => law(0, (r) => r.normal() / Math.sqrt((2 * r.gamma(df / 2)) / df));
export const pareto = (shape: number): Law => law(shape / (shape - 1), (r) => r.uniform() ** (-1 / shape));

export const lognormal = (sigma: number, median = 1): Law =>
  law(median * Math.exp(sigma ** 2 / 2), (r) => median * Math.exp(sigma * r.normal()));

/** `rare` with chance `p`, else `usual`. */
export const mixture = (p: number, rare: Law, usual: Law): Law =>
  law(p * rare.mean + (1 - p) * usual.mean, (r) => (r.flip(p) ? rare : usual).draw(r));

/** Zero unless the visitor buys. */
export const revenue = (buying: number, basket = 40): Law => mixture(buying, lognormal(0.7, basket), coin(0));

/** Tukey's contaminated normal. */
export const contaminated: Law = mixture(0.05, normal(0, 5), normal());

/** Ratings from 1 up, with these chances. */
export function ratings(...chances: number[]): Law {
  const mean = chances.reduce((total, chance, i) => total + chance * (i + 1), 0);
  return law(mean, (r) => {
    let left = r.uniform();
    let rating = 1;
    while (rating < chances.length && left > chances[rating - 1]) left -= chances[rating++ - 1];
    return rating;
  });
}

export const likert: Law = ratings(0.1, 0.2, 0.3, 0.25, 0.15);
export const stars: Law = ratings(0.06, 0.03, 0.07, 0.19, 0.65);
export const expit = (logit: number): number => 1 / (1 + Math.exp(-logit));
