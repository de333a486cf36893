// Times one case, in a process of its own, so that no case runs on code that another has tuned or spoilt.

import { writeFileSync } from "node:fs";
import { MAIN } from "./bench-main.js";
import { MORE } from "./bench-more.js";
import { fastest } from "./timing.js";

const { data, rows, resamples = 9999, ours, script } = [...MAIN, ...MORE][Number(process.argv[2])];
const columns = data(rows);
writeFileSync(process.argv[3], Buffer.concat(Object.values(columns).map(({ buffer }) => Buffer.from(buffer))));

const began = performance.now();
ours(columns, { resamples, seed: 1 });
const first = performance.now() - began;
const time = await fastest(() => ours(columns, { resamples, seed: 1 }), 500);
const few = Math.min(resamples, Math.ceil(2e6 / rows));
const peers = script && { "simple-statistics": ((await fastest(() => script(columns, few), 500)) * resamples) / few };
console.log(JSON.stringify({ first, time, peers }));
