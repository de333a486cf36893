import { execFile } from "node:child_process";
import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { inspect, promisify } from "node:util";
import { bca } from "@redeal/bca";
import { bullmq, startWorker } from "@redeal/bullmq";
import { portable } from "@redeal/core";
import { deletionPass, replicatePass } from "@redeal/core/engine";
import { mean } from "@redeal/statistics";
import { fromModule } from "@redeal/workers";
import { bootstrapAsync, parametric } from "redeal";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { thrown } from "../../tooling/fixtures.js";
import { filesIn } from "../../tooling/workspaces.js";
import { bits, CASES, failure, own, run, scratch, wave } from "../../workers/test/cases.js";
import { cluster, redisServer } from "./cluster.js";

const until = (condition) => vi.waitUntil(condition, { timeout: 60_000 });
const CORE = { id: "@redeal/core", url: pathToFileURL(join(import.meta.dirname, "../../core/dist/index.js")).href };

/** Starts a run, and waits until a worker is in the middle of it. `finish` lets it go on, and checks its bits. */
async function midJob(options) {
  const file = scratch();
  const result = run(own("gated", [file]), options);
  result.catch(() => {});
  await until(() => existsSync(file));
  async function finish() {
    writeFileSync(`${file}.go`, "");
    expect(bits(await result)).toEqual(bits(await run(own("gated", [file]))));
  }
  return { result, finish, deliveries: () => statSync(file).size };
}

/** A module with a helper beside it, in a folder of its own. */
function userModule(at, name = "stat.mjs") {
  const file = scratch(name);
  writeFileSync(file, 'import { at } from "./helper.mjs"; export default (x) => x[at];');
  writeFileSync(join(file, "../helper.mjs"), `export const at = ${at};`);
  return file;
}

describe("options", () => {
  test.each([
    [undefined],
    [{}],
    ["redis://:secret@host"],
    [{ redis: "" }],
    [{ redis: "redis://" }],
    [{ redis: "secret@host:6379" }],
    [{ redis: "http://:secret@host" }],
    [{ redis: "redis://:secret/x@host" }],
    [{ redis: "redis://user:1/secret@host" }],
    [{ redis: "redis://:secret%@host" }],
    [{ redis: "redis://host?password=secret" }],
    [{ redis: "redis://:secret@host", queue: "a:b" }],
    [{ redis: "redis://:secret@host", timeout: 0 }],
    [{ redis: "redis://:secret@host", timeOut: 5000 }],
  ])("%j is refused without quoting the password", (options) => {
    const error = thrown(() => bullmq(options));
    expect(error.code).toBe("INVALID_OPTION");
    expect(inspect(error)).not.toContain("secret");
  });

  test.each(["redis", "queue", "concurrency", "lockDuration", "onError", "plugins"])(
    "a bad %s is mentioned as data",
    async (option) => {
      const error = await failure(startWorker({ redis: "redis://unused.invalid", [option]: 0 }));
      expect(error.code).toBe("INVALID_OPTION");
      expect(error.parts).toContainEqual({ option });
    },
  );

  test("a second argument is refused", async () => {
    const args = [{ redis: "redis://unused.invalid" }, { queue: "other" }];
    for (const error of [thrown(() => bullmq(...args)), await failure(startWorker(...args))]) {
      expect(error).toMatchObject({ code: "INVALID_OPTION", message: expect.stringContaining("one argument") });
    }
  });

  test("BullMQ and ioredis are not loaded until a run needs them", async () => {
    const source = `
      import { createRequire } from "node:module";
      import { bullmq } from "@redeal/bullmq";
      bullmq({ redis: "redis://unused.invalid" });
      console.log(Object.keys(createRequire(import.meta.url).cache).filter((file) => /bullmq|ioredis|piscina/.test(file)));`;
    const args = ["--input-type=module", "-e", source];
    expect((await promisify(execFile)(process.execPath, args, { cwd: import.meta.dirname })).stdout).toBe("[]\n");
  });

  test("workers offer just those exports of core that it marks as portable", () => {
    const read = (path) => readFileSync(join(import.meta.dirname, path), "utf8");
    const core = filesIn(join(import.meta.dirname, "../../core/src"), ".ts").map(({ text }) => text);
    const marked = [...core.join().matchAll(/\(\s*CORE,\s*(?:\{ kind: "\w+", name: )?"(\w+)"/g)].map(
      ([, name]) => name,
    );
    const offered = read("../src/plugins.ts")
      .match(/CORE_PLUGINS = \[([^\]]*)/)[1]
      .match(/\w+/g);
    expect(new Set(offered)).toEqual(new Set(marked));
  });
});

describe.skipIf(!redisServer)("on Redis", () => {
  test("two workers give the inline bits, and each run leaves nothing behind", async () => {
    const { worker, on, keys, admin } = await cluster();
    const workers = await Promise.all([1, 2].map((concurrency) => worker({ concurrency, lockDuration: 2000 })));
    for (const [name, compute] of CASES) {
      const there = await compute(on().executor);
      expect(await keys(), name).toEqual([]);
      expect(there, name).toEqual(await compute(undefined));
    }
    await Promise.all(workers.map((each) => each.close()));
    await until(async () => (await admin.dbsize()) === 0);
  });

  test("runs that share an executor, or wait for a worker, keep their own bits", async () => {
    const { worker, on, keys } = await cluster();
    const shared = on();
    const running = Promise.all([1, 2, 3].map((seed) => run(mean(), { ...shared, seed })));
    await until(async () => (await keys()).includes("bull:redeal:wait"));
    await worker();
    const inline = await Promise.all([1, 2, 3].map((seed) => run(mean(), { seed })));
    expect((await running).map(bits)).toEqual(inline.map(bits));
    expect(await keys()).toEqual([]);
  });

  test("data goes to Redis once, and from there once, for all passes", async () => {
    const { worker, on, admin } = await cluster();
    await worker();
    const [data, options] = [wave(600_000), { resamples: 2 }];
    const twoPasses = {
      name: "twice",
      *fit(term) {
        yield* term.run.pass(deletionPass(2));
        yield* term.run.pass(replicatePass());
        return { limit: (p) => p };
      },
    };
    const passes = new Set();
    const onProgress = ({ pass }) => passes.add(pass);
    const there = await run(own("later"), { ...options, interval: twoPasses, onProgress, ...on() }, data);
    expect(passes.size).toBe(2);
    expect(there.replicates()).toEqual((await run(own("later"), options, data)).replicates());
    const stats = await admin.info("stats");
    for (const way of ["input", "output"]) {
      const bytes = Number(stats.match(new RegExp(`total_net_${way}_bytes:(\\d+)`))[1]);
      expect(Math.floor(bytes / data.byteLength)).toBe(1);
    }
  });

  test("an error keeps its code, message and cause, and leaves nothing behind", async () => {
    const { worker, on, keys } = await cluster();
    await worker();
    const [inline, error] = await Promise.all([{}, on()].map((options) => failure(run(own("throwing"), options))));
    expect(error).toMatchObject({ code: "STATISTIC_FAILED", message: inline.message, cause: { code: "E_HOT" } });
    expect(await keys()).toEqual([]);
    expect((await failure(run(own("exiting"), on()))).code).toBe("EXECUTOR_FAILED");
    expect(await keys()).toEqual([]);
  });

  test("an error keeps its mentions as data", async () => {
    const { worker, on } = await cluster();
    await worker();
    const error = await failure(run(own("mentioning"), on()));
    expect(error.parts).toEqual(["At ", { row: 3 }, ", pass ", { option: "missing", value: "drop" }]);
    expect(error.message).toBe('At index 3, pass missing: "drop"');
  });

  test("abort ends a busy loop on the worker, and leaves nothing behind", async () => {
    const { worker, on, keys } = await cluster();
    await worker();
    const [file, controller, reason] = [scratch(), new AbortController(), new Error("enough")];
    const running = failure(run(own("spinning", [file]), { ...on(), signal: controller.signal }));
    await until(() => existsSync(file));
    controller.abort(reason);
    expect(await running).toBe(reason);
    expect(await keys()).toEqual([]);
    // Both threads were spinning, so this could not finish unless they had been ended.
    expect(bits(await run(mean(), on()))).toEqual(bits(await run(mean())));
    expect(await keys()).toEqual([]);
  });

  test("with no worker, every key has an expiry, and the run ends with NO_WORKERS", async () => {
    const { on, keys, admin } = await cluster();
    const running = failure(run(mean(), on({ timeout: 2000 })));
    await until(async () => {
      const all = await keys();
      return (
        all.includes("bull:redeal:wait") &&
        (await Promise.all(all.map((key) => admin.pttl(key)))).every((ttl) => ttl > 0)
      );
    });
    expect((await running).code).toBe("NO_WORKERS");
    expect(await admin.dbsize()).toBe(0);
  });

  describe("a worker", () => {
    test("that is killed mid-job is replaced by another", async () => {
      const { process, worker, on, keys } = await cluster();
      const doomed = await process();
      const job = await midJob(on());
      await doomed.stop();
      await worker({ lockDuration: 1000 });
      await job.finish();
      expect(await keys()).toEqual([]);
    });

    test("that is killed mid-job, and was the only one, gives NO_WORKERS", async () => {
      const { process, on, keys } = await cluster();
      const doomed = await process();
      const job = await midJob(on({ timeout: 2000 }));
      await doomed.stop();
      expect((await failure(job.result)).code).toBe("NO_WORKERS");
      expect(await keys()).toEqual([]);
    });

    test("that is closed mid-job hands its range back at once, and lets its process end", async () => {
      const { process, worker, on } = await cluster();
      const leaving = await process({ lockDuration: 1e6 });
      const job = await midJob(on());
      expect(await leaving.stop("SIGTERM")).toEqual([0, null]);
      await worker();
      await job.finish();
    });

    test("that loses its lock has its job delivered twice, with the same bits", async () => {
      const { process, worker, on, keys } = await cluster();
      const frozen = await process();
      const job = await midJob(on());
      frozen.signal("SIGSTOP");
      await worker({ lockDuration: 1000 });
      await until(() => job.deliveries() === 2);
      frozen.signal("SIGCONT");
      await job.finish();
      expect(await keys()).toEqual([]);
    });

    test("after another that dies on one range ends the run", async () => {
      const { process, worker, on, keys, admin } = await cluster();
      const doomed = await process();
      const job = await midJob(on());
      await doomed.stop();
      // As if three had died on it before.
      await admin.hset(`bull:redeal:${await admin.lindex("bull:redeal:active", 0)}`, "stc", 3);
      await worker({ lockDuration: 1000 });
      expect((await failure(job.result)).code).toBe("EXECUTOR_FAILED");
      expect(await keys()).toEqual([]);
    });

    test("keeps its lock through a range that blocks for several times as long", async () => {
      const { worker, on } = await cluster();
      await worker({ lockDuration: 1000 });
      const job = await midJob(on({ timeout: 2000 }));
      await sleep(3000);
      expect(job.deliveries()).toBe(1);
      await job.finish();
    });

    test("runs the same code from another folder, under another name", async () => {
      const { worker, on } = await cluster();
      await worker({ plugins: [userModule(0, "renamed.mjs")] });
      const statistic = await fromModule(userModule(0));
      expect(bits(await run(statistic, on()))).toEqual(bits(await run(statistic)));
    });

    test("serves the default interval's own passes without being told to", async () => {
      const { worker, on } = await cluster();
      await worker({ plugins: ["@redeal/statistics", "@redeal/schemes"] });
      const [data, options] = [[3, 5, 7, 18, 43, 85], { scheme: parametric("exponential"), resamples: 499, seed: 1 }];
      const there = await bootstrapAsync(data, mean(), { ...options, ...on() });
      expect(there.terms[0].method).toBe("model-averaged");
      expect(bits(there)).toEqual(bits(await bootstrapAsync(data, mean(), options)));
    });

    test("refuses a module whose helper differs from its own", async () => {
      const { worker, on } = await cluster();
      await worker({ plugins: [userModule(1)] });
      expect((await failure(run(fromModule(userModule(0)), on()))).code).toBe("VERSION_MISMATCH");
    });

    test("refuses a program on another major version of Node", async () => {
      const { worker, on } = await cluster();
      await worker();
      const { node } = process.versions;
      Object.defineProperty(process.versions, "node", { value: "99.0.0" });
      onTestFinished(() => Object.defineProperty(process.versions, "node", { value: node }));
      const error = await failure(run(mean(), on()));
      expect(error).toMatchObject({ code: "VERSION_MISMATCH", message: expect.stringContaining("Node 99") });
    });

    test("refuses what it was not started with, though the file is there", async () => {
      const { worker, on } = await cluster();
      await worker({ plugins: [] });
      const tool = portable(CORE, "runSync", undefined, (x) => x[0]);
      for (const statistic of [mean(), own(), tool]) {
        expect((await failure(run(statistic, on()))).code).toBe("UNKNOWN_PLUGIN");
      }
    });

    test.each([
      ["MODULE_FAILED", { plugins: ["./absent.js"] }],
      ["MODULE_FAILED", { plugins: ["@redeal/absent"] }],
      ["INVALID_OPTION", { plugins: ["@redeal/workers"] }],
      ["INVALID_OPTION", { plugins: undefined }],
      ["INVALID_OPTION", { concurrency: 0 }],
    ])("does not start: %s for %j", async (code, options) => {
      const { worker } = await cluster();
      expect((await failure(worker(options))).code).toBe(code);
    });
  });

  describe("Redis", () => {
    test("never sees this machine's paths, and data that changes there is caught", async () => {
      const { worker, on, keys, admin } = await cluster();
      const running = failure(run(mean(), on(), wave(5000)));
      await until(async () => (await keys()).includes("bull:redeal:wait"));
      const key = (await keys()).find((name) => name.startsWith("redeal:run:"));
      const fields = Object.entries(await admin.hgetallBuffer(key));
      expect(Buffer.concat(fields.map(([, bytes]) => bytes)).includes("file:")).toBe(false);
      const [field, bytes] = fields.find(([name]) => !name.startsWith("task:"));
      bytes[1000] ^= 1;
      await admin.hset(key, field, bytes);
      await worker();
      expect((await running).code).toBe("DATA_MISMATCH");
    });

    test("restarted fails the run, and the worker serves the next", async () => {
      const { worker, on, server, start } = await cluster();
      const onError = vi.fn();
      await worker({ onError });
      const job = await midJob(on());
      await server.stop();
      expect((await failure(job.result)).code).toBe("REDIS_FAILED");
      await until(() => onError.mock.calls.length > 0);
      await start();
      expect(bits(await run(mean(), { interval: bca(), ...on() }))).toEqual(
        bits(await run(mean(), { interval: bca() })),
      );
      expect(onError.mock.calls).toMatchObject([[{ code: "REDIS_FAILED" }]]);
    });

    test("flushed fails the run", async () => {
      const { worker, on, admin, keys } = await cluster();
      await worker();
      const job = await midJob(on());
      await admin.flushall();
      expect((await failure(job.result)).code).toBe("EXECUTOR_FAILED");
      expect(await keys()).toEqual([]);
    });

    test("frozen fails the run, and holds up neither an abort nor a worker's exit", async () => {
      const { process, on, server } = await cluster();
      const worker = await process();
      const job = await midJob(on({ timeout: 2000 }));
      server.signal("SIGSTOP");
      const aborted = run(mean(), { ...on({ timeout: 1e6 }), signal: AbortSignal.timeout(200) });
      expect((await failure(aborted)).name).toBe("TimeoutError");
      expect((await failure(job.result)).message).toContain("has not answered");
      expect(await worker.stop("SIGTERM")).toEqual([0, null]);
    });

    test("down, or given the wrong password, is named without the password", async () => {
      const { process, worker, on, server, port } = await cluster({ password: "top/secret" });
      const running = await process();
      expect(bits(await run(mean(), on()))).toEqual(bits(await run(mean())));
      const redis = `redis://:wrong-secret@127.0.0.1:${port}`;
      const refused = [await failure(run(mean(), on({ redis }))), await failure(worker({ redis }))];
      await server.stop();
      const down = [await failure(run(mean(), on())), await failure(worker())];
      for (const error of refused) expect(error.message).toContain("WRONGPASS");
      for (const error of down) expect(error.message).toContain("ECONNREFUSED");
      for (const error of [...refused, ...down]) expect(error.code).toBe("REDIS_FAILED");
      expect(inspect([refused, down, on(), on().executor.forRun()], { depth: 9 })).not.toContain("secret");
      expect(await running.stop("SIGTERM")).toEqual([0, null]);
    });
  });
});
