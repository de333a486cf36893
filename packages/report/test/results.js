import { bootstrap } from "@redeal/core";
import { percentile } from "@redeal/percentile";
import { mean } from "@redeal/statistics";
import { dataset } from "../../tooling/fixtures.js";

export const hours = dataset("aircondit").hours;
export const diabetes = dataset("diabetes");
export const quick = { interval: percentile(), resamples: 999, seed: 1 };
export const one = bootstrap(hours, mean(), quick);

/** A result whose terms have the given fields, and are set against zero. */
export function withTerms(...terms) {
  const exact = { ...one.terms[0], nullValue: 0, monteCarloError: { lower: 0, upper: 0 } };
  return { ...one, terms: terms.map((fields) => ({ ...exact, ...fields })) };
}

/** The cells of the table row that starts with `name`. */
export const rowOf = (text, name) =>
  text
    .split("\n")
    .find((line) => line.startsWith(`${name}  `))
    .split(/ {2,}/);

/** Text with its line breaks undone. */
export const joined = (text) => text.replace(/\s+/g, " ");

export const HOSTILE = [
  '<script>alert(1)</script><img src=x onerror="alert(1)">',
  "</text></svg></title><!-- &amp; ]]>",
  "\x1b[31mred\x1b]0;title\x07\x9b2J\r\n",
  "\u202eevil\u2066\u2028\ud800\uffff",
  "=1+1",
  " @SUM(A1)",
  "a;=cmd",
  "[link](javascript:x) ![i](x) **b** `c` | d\\",
  "__proto__",
];
