import { readFileSync } from "node:fs";
import { cluster, formatResult, mean, power } from "redeal";
import { expect, test } from "vitest";
import { events, folder, printed } from "./run.js";

const { json, path, refusal, run } = folder();
const line = "power events.csv --column y --cluster user";

test("the command gives the library's bits, also when its trials run on threads", () => {
  const result = power(events, mean("y"), { lift: -0.02, n: [20, 5000], scheme: cluster("user"), seed: 1 });
  expect(result.rows.map(({ method }) => method)).toEqual(["simulated", "normal"]);
  expect(json(`${line} --lift -0.02 --n 5000,20 --workers 2`)).toEqual(printed(result));
});

test("every format gives the size that is needed, also from a stored result", () => {
  const result = json(`${line} --lift 0.02 --target 0.9 --report plan.html`);
  const size = result.needed.toLocaleString("en-US");
  const sentence = `With ${size} clusters in each arm, the 95% interval will detect the 2% rise in mean`;
  expect(readFileSync(path("plan.html"), "utf8")).toContain(sentence);
  expect(formatResult(result, { width: 200 })).toContain(sentence);
  expect(formatResult(result, { format: "markdown" })).toMatch(new RegExp(`\\| +${size} \\| +90% \\|`));
  const rows = run(`${line} --lift 0.02 --target 0.9 --format csv`).stdout.trim().split("\n");
  expect(rows.map((row) => row.split(",")[0])).toEqual(["n", ...result.rows.map(({ n }) => String(n))]);
});

test("refusals are worded in flags", () => {
  expect(refusal(line)).toContain("--lift 0.02 for 2%");
  expect(refusal(`${line} --lift 0.1 --target 80`)).toContain("--target must");
  expect(refusal(`${line} --lift 0.1 --stat variance`, 1)).toMatch(/--lift.*CANNOT_LIFT/);
});
