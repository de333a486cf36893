import { readFileSync } from "node:fs";
import { regress, regressAsync, wild, workers } from "redeal";
import { expect, test } from "vitest";
import { csv, events, folder, printed } from "./run.js";

const data = { ...events, paid: events.x.map((x) => (x > 0.7 ? "yes" : "no")) };
const { json, run, refusal, path } = folder({ "paid.csv": csv(data), "new.csv": "x,paid\n1,no\n" });
const few = "--resamples 199";

test("the command gives what the library gives, with levels that look like yes and no", () => {
  const formula = "log(y)~paid*poly(x,2)";
  const flags = "--reference paid=yes --exponentiate --marginal x --predict new.csv";
  const shown = json(`regress paid.csv --formula ${formula} ${flags} ${few}`);
  const options = { reference: { paid: "yes" }, exponentiate: true, marginal: "x", newRows: [{ x: 1, paid: "no" }] };
  expect(shown).toMatchObject(printed(regress(data, { formula, ...options, resamples: 199, seed: 1 })));
});

test("ratios are set against 1 and effects against zero, and the scale is named", () => {
  const line = `regress paid.csv --formula log(y)~arm+x --exponentiate --marginal arm --seed 1 ${few}`;
  const { stdout } = run(`${line} --report out.html`);
  expect(stdout).toMatch(/times as high.*p-value +vs 1.*marginal effects.*vs zero.*scale of log\(y\), not of y/s);
  expect(readFileSync(path("out.html"), "utf8")).toContain("Average marginal effects");
  expect(run(`${line} --format csv`).stdout).toMatch(/,pValue,.*\nmarginal\(arm\[Treated\]\),.*,marginal,/s);
});

test("a second formula, a scheme of errors and a coverage study each take one", () => {
  const { models } = json(`regress paid.csv --target y --predictors x --versus-formula y~x*arm ${few}`);
  expect(models.map(({ terms }) => terms.length)).toEqual([2, 4]);
  expect(json(`regress paid.csv --formula sqrt(y)~x --scheme wild --cluster user ${few}`).scheme.units).toBe(40);
  expect(json("coverage --population linear --formula y~0+x --n 20 --trials 5").rows).toMatchObject([{ term: "x" }]);
});

test("a fault has a caret under it", () => {
  expect(refusal("regress paid.csv --formula y~x+amr", 1)).toMatch(/Did you mean "arm".*\n {2}y~x\+amr\n {6}\^{3}\n$/);
  expect(refusal("regress paid.csv --formula y~x --versus-predictors arm")).toMatch(/--versus-formula/);
});

test("threads give the same bits", async () => {
  const formula = "log(y) ~ 0 + arm * poly(x, 2) + offset(x / 10)";
  const executor = workers({ threads: 2 });
  try {
    for (const scheme of [undefined, wild()]) {
      const options = { formula, scheme, marginal: ["x", "arm"], exponentiate: true, resamples: 999, seed: 1 };
      expect(await regressAsync(data, { ...options, executor })).toEqual(regress(data, options));
    }
  } finally {
    await executor.close();
  }
});
