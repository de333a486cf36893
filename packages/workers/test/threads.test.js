import { execFile } from "node:child_process";
import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath, pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { bca } from "@redeal/bca";
import { portable, RedealError } from "@redeal/core";
import { mean } from "@redeal/statistics";
import { fromModule, workers } from "@redeal/workers";
import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { thrown } from "../../tooling/fixtures.js";
import { bits, CASES, failure, own, PLUGINS, run, scratch, wave } from "./cases.js";

const two = () => ({ executor: workers({ threads: 2 }) });
const lines = (file) => readFileSync(file, "utf8").trim().split("\n").map(JSON.parse);
const appears = (file) => vi.waitUntil(() => existsSync(file), { timeout: 60_000 });

/** Runs a program to its end, which it must reach without being told to. */
async function node(source) {
  const cwd = fileURLToPath(new URL(".", import.meta.url));
  return (await promisify(execFile)(process.execPath, ["--input-type=module", "-e", source], { cwd })).stdout;
}

describe("the same bits inline and on 1, 2 and 3 threads", () => {
  test.each(CASES)("%s", async (_, compute) => {
    const inline = await compute(undefined);
    for (const threads of [1, 2, 3]) expect(await compute(workers({ threads }))).toEqual(inline);
  });

  test("any data, seed and length, also when runs share the threads", async () => {
    const job = fc.record({
      n: fc.integer({ min: 2, max: 4000 }),
      seed: fc.nat(),
      resamples: fc.integer({ min: 2, max: 99 }),
    });
    const check = async ({ n, ...options }) =>
      expect(bits(await run(mean(), { ...options, ...two() }, wave(n)))).toEqual(
        bits(await run(mean(), options, wave(n))),
      );
    const property = fc.asyncProperty(fc.array(job, { maxLength: 4 }), async (jobs) => {
      await Promise.all(jobs.map(check));
    });
    await fc.assert(property, { seed: 1, numRuns: 20 });
  });
});

describe("data", () => {
  test("is shared and sent once for all passes, and a thread builds each pass once", async () => {
    const file = scratch();
    await run(own("logging", [file]), { interval: bca(), executor: workers({ threads: 1 }) }, wave(2100));
    const [here, ...there] = lines(file);
    expect(here.shared).toBe(false);
    expect(there).toMatchObject([
      { shared: true, fresh: true },
      { shared: true, fresh: false },
    ]);
  });

  test("in an argument is sent again if it has changed since the last run", async () => {
    const by = new Float64Array(5000);
    const statistic = await own("shifted", [by]);
    await run(statistic, two());
    by[0] = 100;
    expect(bits(await run(statistic, two()))).toEqual(bits(await run(statistic)));
  });
});

describe("failure", () => {
  test("an error keeps its class, code, message and causes", async () => {
    const [inline, error] = await Promise.all([{}, two()].map((options) => failure(run(own("throwing"), options))));
    expect(error).toBeInstanceOf(RedealError);
    expect(error).toMatchObject({ code: "STATISTIC_FAILED", message: inline.message });
    expect(error.cause).toBeInstanceOf(RangeError);
    expect(error.cause).toMatchObject({ code: "E_HOT", message: "too hot", cause: "the sun" });
    expect(error.cause.stack).toContain("plugins.js");
  });

  test("an error keeps its mentions as data", async () => {
    const error = await failure(run(own("mentioning"), two()));
    expect(error.parts).toEqual(["At ", { row: 3 }, ", pass ", { option: "missing", value: "drop" }]);
    expect(error.message).toBe('At index 3, pass missing: "drop"');
  });

  test("a bad option is mentioned as data", () => {
    for (const option of ["threads", "threshold"]) {
      expect(thrown(() => workers({ [option]: -1 })).parts[0]).toEqual({ option });
    }
  });

  test("a thrown value that cannot be cloned is still reported", async () => {
    expect((await failure(run(own("throwingFunction"), two()))).code).toBe("STATISTIC_FAILED");
  });

  test.each([
    ["exiting", /exited with code: 3/],
    ["crashing", /JSON/],
  ])("a thread that is %s fails its own run and no other", async (name, reason) => {
    const [error, other] = await Promise.all([failure(run(own(name), two())), run(mean(), two())]);
    expect(error.code).toBe("EXECUTOR_FAILED");
    expect(error.message).toMatch(reason);
    expect(bits(other)).toEqual(bits(await run(mean())));
  });

  test("a function that is not from a module is refused", async () => {
    expect((await failure(run((x) => x[0], two()))).code).toBe("NOT_PORTABLE");
    expect((await failure(run(own("gated", [new Map([[0, () => 1]])]), two()))).code).toBe("NOT_PORTABLE");
  });

  test("a wrong address or export in portable() is named", async () => {
    const marked = (url, name) => portable({ url }, name, undefined, (x) => x[0]);
    expect((await failure(run(marked(PLUGINS.href, "absent"), two()))).message).toContain('"absent"');
    expect((await failure(run(marked(`${PLUGINS.href}.gone`, "default"), two()))).code).toBe("MODULE_FAILED");
  });

  test("abort ends a busy loop, and the next run is unharmed", async () => {
    const [file, controller, reason] = [scratch(), new AbortController(), new Error("enough")];
    const running = failure(run(own("spinning", [file]), { ...two(), signal: controller.signal }));
    await appears(file);
    controller.abort(reason);
    expect(await running).toBe(reason);
    await sleep(1000);
    const { size } = statSync(file);
    expect(bits(await run(mean(), two()))).toEqual(bits(await run(mean())));
    expect(statSync(file).size).toBe(size);
  });

  test("close fails that executor's runs and leaves another's alone", async () => {
    const [first, second, closing] = [scratch(), scratch(), workers({ threads: 3 })];
    const spared = run(own("gated", [first]), { executor: workers({ threads: 3 }) });
    await appears(first);
    const ended = failure(run(own("gated", [second]), { executor: closing }));
    await appears(second);
    closing.close();
    expect((await ended).code).toBe("EXECUTOR_CLOSED");
    writeFileSync(`${first}.go`, "");
    expect(bits(await spared)).toEqual(bits(await run(own("gated", [first]))));
  });

  test.each([[{ threads: 0 }], [{ threads: 1.5 }], [{ threads: 1e6 }], [{ threshold: -1 }], [{ thread: 2 }], [2]])(
    "the options %j are refused",
    (options) => expect(thrown(() => workers(options)).code).toBe("INVALID_OPTION"),
  );
});

describe("threads", () => {
  test("are reused by workers() made afresh for each call", async () => {
    const seen = new Set();
    for (let i = 0; i < 20; i++) for (const id of (await run(own("thread"), two())).replicates()) seen.add(id);
    expect(seen.size).toBe(2);
  });

  test("are left out of a short job, or one that is not portable, under a threshold", async () => {
    const here = (await run(own("thread"))).replicates();
    const executor = workers({ threshold: 60_000 });
    expect((await run(own("thread"), { executor })).replicates()).toEqual(here);
    expect((await run((x) => x[0], { executor: workers({ threshold: 0 }) })).resamples).toBe(200);
  });

  test("take over a long job under a threshold", async () => {
    const ids = (await run(own("slowThread"), { resamples: 40, executor: workers({ threshold: 50 }) })).replicates();
    const [here] = (await run(own("thread"))).replicates();
    expect(ids[0]).toBe(here);
    expect(ids.at(-1)).not.toBe(here);
  });

  test("cost nothing until they are used, and never keep a program alive", async () => {
    const printed = await node(`
      import { createRequire } from "node:module";
      import { bootstrapAsync } from "@redeal/core";
      import { percentile } from "@redeal/percentile";
      import { mean } from "@redeal/statistics";
      import { workers } from "@redeal/workers";
      const loaded = () => Object.keys(createRequire(import.meta.url).cache).some((file) => file.includes("piscina"));
      const executor = workers({ threads: 2 });
      const before = loaded();
      await bootstrapAsync([1, 2, 4], mean(), { interval: percentile(), executor });
      const holding = process.getActiveResourcesInfo().filter((name) => /Timeout|MessagePort|Worker/.test(name));
      console.log(JSON.stringify([before, loaded(), holding]));`);
    expect(JSON.parse(printed)).toEqual([false, true, []]);
  });
});

describe("fromModule", () => {
  test("takes functions, frozen objects, instances and factories, by URL or path", async () => {
    for (const statistic of [
      fromModule(fileURLToPath(PLUGINS)),
      own("jittered"),
      own("scaled"),
      own("shifted", [[2]]),
    ]) {
      expect(bits(await run(statistic, two()))).toEqual(bits(await run(statistic)));
    }
    expect((await run(own())).terms[0].term).toBe("midrange");
  });

  test("leaves the export as it was", async () => {
    const file = scratch("first.mjs");
    writeFileSync(file, "export default (x) => x[0];");
    const printed = await node(`
      import { fromModule } from "@redeal/workers";
      await fromModule(${JSON.stringify(file)});
      console.log(Object.getOwnPropertySymbols((await import("${pathToFileURL(file)}")).default).length);`);
    expect(printed).toBe("0\n");
  });

  test.each([
    ["MODULE_FAILED", /Did you mean "jittered"/, [PLUGINS, "jitered"]],
    ["MODULE_FAILED", /does not export/, [PLUGINS, "constructor"]],
    ["MODULE_FAILED", /gives 42/, [PLUGINS, "answer"]],
    ["MODULE_FAILED", /not a factory/, [PLUGINS, "jittered", []]],
    ["MODULE_FAILED", /absent\.js/, ["./absent.js"]],
    ["INVALID_OPTION", /array/, [PLUGINS, "shifted", 2]],
    ["INVALID_OPTION", /file: URL/, ["data:text/javascript,export default 1"]],
    ["INVALID_OPTION", /file: URL/, [undefined]],
    ["NOT_PORTABLE", /its own file/, [process.argv[1]]],
  ])("throws %s, %s", async (code, message, args) => {
    expect(await failure(fromModule(...args))).toMatchObject({ code, message: expect.stringMatching(message) });
  });

  test("a file edited after it was loaded is never mixed into a run", async () => {
    const file = scratch("main.mjs");
    const helper = join(file, "../helper.mjs");
    writeFileSync(file, 'import { at } from "./helper.mjs"; export default (x) => x[at];');
    writeFileSync(helper, "export const at = 0;");
    const statistic = await fromModule(file);
    writeFileSync(helper, "export const at = 1;");
    expect((await failure(run(statistic, two()))).code).toBe("VERSION_MISMATCH");
  });

  test("a module that starts workers as it loads is refused, not multiplied", async () => {
    const statistic = await fromModule(new URL("./fixtures/restless.js", import.meta.url));
    expect((await failure(run(statistic, two()))).message).toContain("starts workers of its own");
  });
});
