// Times one case at one size, in a process of its own, so that no case runs on code that another has tuned or spoilt.

import { writeFileSync } from "node:fs";
import { CASES } from "./bench-cases.js";
import { fastest } from "./timing.js";

const [index, n] = process.argv.slice(2, 4).map(Number);
const { data, resamples, ours, script } = CASES[index];
const [columns, count] = [data(n), resamples(n)];
writeFileSync(process.argv[4], Buffer.concat(Object.values(columns).map(({ buffer }) => Buffer.from(buffer))));

// As for Numba, compiling is not timed.
const small = data(Math.min(n, 442));
ours(small, 999);
const time = await fastest(() => ours(columns, count));
const few = Math.min(count, Math.ceil(5e6 / n));
const peers = script && { "simple-statistics": ((await fastest(() => script(columns, few))) * count) / few };
console.log(JSON.stringify({ time, peers }));
