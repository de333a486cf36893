// A statistic is one file and one export. Nothing here names one, so a new one is walked through every front end.
import { factoriesIn } from "@redeal/core/engine";
import * as statistics from "@redeal/statistics";
import * as redeal from "redeal";
import { describe, expect, test } from "vitest";
import menus from "../../../docs/playground/src/menus.data.ts";
import { STATISTICS } from "../../../docs/playground/src/offered.ts";
import { useOf } from "../../../docs/playground/src/plan.ts";
import { kebab } from "../src/cli/naming.js";
import { csv, events, folder, printed } from "./run.js";

const share = (x) => +(x / (1 + x)).toFixed(4);
const data = {
  number0: events.x.map(share),
  number1: events.y.map(share),
  class0: events.x.map((x) => Number(x > 0.7)),
  class1: events.y.map((y) => Number(y > 2)),
  label1: events.arm,
  task: events.x.map((_, i) => i % 4),
};
const { json, run } = folder({ "all.csv": csv(data) });

/** Whether a statistic asks for its rows to be in tasks. */
function needsTasks(made) {
  try {
    return !redeal.bootstrap(data, made, { interval: redeal.percentile(), resamples: 19 });
  } catch (error) {
    return error.code === "TASKS_REQUIRED";
  }
}

/** Statistics that read the same columns share a command. */
const byColumns = new Map();
for (const [name, factory] of factoriesIn(statistics, "statistic")) {
  const { name: own, columns, parameter } = factory.descriptor;
  if (name !== own) continue;
  const read = Object.values(columns).map((type, j) => type + j);
  const typed = kebab(name) + (parameter ? `:${parameter.example}` : "");
  const made = factory(...(parameter ? [parameter.example] : []), ...read);
  const key = read.join() + (needsTasks(made) ? " in tasks" : "");
  byColumns.set(key, [...(byColumns.get(key) ?? []), { name, factory, typed, made, read }]);
}

describe.each([...byColumns])("the statistics of %s", (key, group) => {
  const scheme = key.endsWith("in tasks") ? redeal.cluster("task") : undefined;
  const columns = group[0].read.map((name) => `--column ${name}`).join(" ");
  const flags = `all.csv --stat ${group.map(({ typed }) => typed)} ${columns} --interval percentile --resamples 19${scheme ? " --cluster task" : ""}`;
  const made = group.map((each) => each.made);
  const options = { interval: redeal.percentile(), resamples: 19, seed: 1, ...(scheme && { scheme }) };

  test("are in the library, and give its bits in redeal ci on threads", () => {
    for (const { name, factory } of group) expect(redeal).toHaveProperty(name, factory);
    const expected = redeal.bootstrap(data, made.length > 1 ? redeal.together(made) : made[0], options);
    expect(json(`ci ${flags} --workers 2`)).toEqual(printed(expected));
  });

  test("give its bits in redeal coverage", () => {
    const population = redeal.fromData(data, { name: "all.csv" });
    const study = redeal.coverage({ ...options, statistic: made, population, trials: 3 });
    expect(json(`coverage ${flags} --trials 3`)).toEqual(printed(study));
  });

  test("are on the playground's menu, and give its bits there", () => {
    for (const { name, factory, made, read } of group) {
      expect(menus.load().statistics[name]).toEqual(factory.descriptor);
      const chosen = useOf(STATISTICS[name], {}, read).make();
      expect(redeal.bootstrap(data, chosen, options)).toEqual(redeal.bootstrap(data, made, options));
    }
  });
});

test("the help lists every factory of the library, and the playground every interval", () => {
  const help = run("help coverage").stdout;
  const words = help.slice(help.indexOf("\nPopulations:")).match(/[\w-]+/g);
  const names = (kind) => factoriesIn(redeal, kind).map(([name]) => name);
  const all = ["statistic", "interval", "scheme", "model"]
    .flatMap((kind) => factoriesIn(redeal, kind))
    .map(([name, { descriptor }]) => kebab(descriptor.short ?? name));
  expect(words).toEqual(expect.arrayContaining(all));
  expect([...menus.load().methods, "coefficientInterval"].sort()).toEqual(names("interval").sort());
});

test.each([
  ["jackknife-t", "ci all.csv --column number0", (o) => redeal.bootstrap(data.number0, redeal.mean(), o)],
  ["expanded-percentile", "ci all.csv --column number0", (o) => redeal.bootstrap(data.number0, redeal.mean(), o)],
  ["edge", "ci all.csv --column number0 --stat max", (o) => redeal.bootstrap(data.number0, redeal.max(), o)],
  [
    "mover",
    "compare all.csv --column class0 --group label1",
    (o) => redeal.compare(data, redeal.mean("class0"), { ...o, group: "label1" }),
  ],
  [
    "paired-score",
    "compare all.csv --paired --column class0 --column class1",
    (o) => redeal.compare(data, redeal.mean(), { ...o, paired: ["class0", "class1"] }),
  ],
])("--interval %s is the library's", (name, line, call) => {
  const [, factory] = factoriesIn(redeal, "interval").find(([exported]) => kebab(exported) === name);
  const expected = call({ interval: factory(), resamples: 199, seed: 1 });
  expect(json(`${line} --interval ${name} --resamples 199`)).toEqual(printed(expected));
});
