// What Redis must be, and what is said when it is not.
import { execFile } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { createServer as createTlsServer } from "node:tls";
import { promisify } from "node:util";
import { mean } from "@redeal/statistics";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { bits, failure, own, program, run, scratch, wave } from "../../workers/test/cases.js";
import { cluster, redisServer } from "./cluster.js";

const execute = promisify(execFile);
const until = (condition) => vi.waitUntil(condition, { timeout: 60_000 });
const guide = readFileSync(new URL("../../../docs/guide/cluster.md", import.meta.url), "utf8");
const RULES = /^ACL SETUSER redeal on >PASSWORD (.*)$/m.exec(guide)[1].split(" ");

function expectCause(error, cause) {
  expect(error).toMatchObject({ code: "REDIS_FAILED", message: expect.stringMatching(cause) });
  expect(error.message).not.toMatch(/its address|password/);
}

/** The errors of a run and of a worker that starts. */
const refusals = async ({ on, worker }, options) => [
  await failure(run(mean(), on({ timeout: 2000, ...options }))),
  await failure(worker(options)),
];

/** Passes each connection of `server` on to Redis, with its answers changed by `edit`. Returns the port. */
async function relay(server, event, port, edit = (bytes) => bytes) {
  server.on(event, (near) => {
    const far = connect(port, "127.0.0.1").on("data", (bytes) => near.write(edit(bytes)));
    near.pipe(far);
    for (const socket of [near, far])
      socket.on("error", () => {}).on("close", () => [near, far].map((end) => end.destroy()));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return server.address().port;
}

async function user({ admin, port }, ...rules) {
  await admin.acl("SETUSER", "redeal", "reset", "on", ">hush", ...rules);
  return { redis: `redis://redeal:hush@127.0.0.1:${port}` };
}

describe.skipIf(!redisServer || !program("openssl"))("rediss://", () => {
  async function proxy() {
    const [key, cert] = [scratch("key.pem"), scratch("cert.pem")];
    const request =
      "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=DNS:localhost,IP:127.0.0.1";
    await execute("openssl", [...request.split(" "), "-keyout", key, "-out", cert]);
    const [names, redis] = [new Set(), await cluster()];
    const server = createTlsServer({ key: readFileSync(key), cert: readFileSync(cert) }, ({ servername }) =>
      names.add(servername),
    );
    return { ...redis, cert, names, secure: await relay(server, "secureConnection", redis.port) };
  }

  test.each([
    ["localhost", "localhost"],
    ["127.0.0.1", false],
  ])("to %s sends the server name %s on every connection", async (host, name) => {
    const { cert, names, secure } = await proxy();
    // Node reads its extra authorities only as it starts.
    const source = `
      import { bullmq, startWorker } from "@redeal/bullmq";
      import { bootstrapAsync } from "@redeal/core";
      import { percentile } from "@redeal/percentile";
      import { mean } from "@redeal/statistics";
      const redis = "rediss://${host}:${secure}";
      const worker = await startWorker({ redis, plugins: ["@redeal/statistics"], concurrency: 1 });
      const options = { interval: percentile(), resamples: 200, seed: 1, executor: bullmq({ redis }) };
      console.log(JSON.stringify((await bootstrapAsync([${wave(40)}], mean(), options)).terms));
      await worker.close();`;
    const where = { cwd: import.meta.dirname, env: { ...process.env, NODE_EXTRA_CA_CERTS: cert } };
    const { stdout, stderr } = await execute(process.execPath, ["--input-type=module", "-e", source], where);
    expect([stdout.trim(), stderr]).toEqual([JSON.stringify((await run(mean())).terms), ""]);
    expect([...names]).toEqual([name]);
  });

  test("refuses a certificate that it cannot trust", async () => {
    const redis = await proxy();
    for (const error of await refusals(redis, { redis: `rediss://localhost:${redis.secure}` })) {
      expectCause(error, /self.signed certificate.*NODE_EXTRA_CA_CERTS/);
    }
  });
});

describe.skipIf(!redisServer)("a Redis that", () => {
  test("is out of memory says so", async () => {
    const redis = await cluster();
    await redis.admin.config("SET", "maxmemory", 1);
    for (const error of await refusals(redis)) expectCause(error, /out of memory/);
  });

  test.each([
    ["has a range", true],
    ["waits for a worker", false],
  ])("runs out of memory while a run %s says so, and its worker recovers", async (_, working) => {
    const { admin, worker, on, keys } = await cluster();
    const [file, onError] = [scratch(), vi.fn()];
    await worker({ onError, queue: working ? "redeal" : "other" });
    const running = failure(run(own("gated", [file]), on({ timeout: 5000 })));
    await until(async () => (working ? existsSync(file) : (await keys()).includes("bull:redeal:wait")));
    await admin.config("SET", "maxmemory", 1);
    writeFileSync(`${file}.go`, "");
    expectCause(await running, /out of memory/);
    await until(() => onError.mock.calls.length > 0);
    await admin.config("SET", "maxmemory", 0);
    for (const [error] of onError.mock.calls) expectCause(error, /out of memory/);
    expect(bits(await run(mean(), on({ queue: working ? "redeal" : "other" })))).toEqual(bits(await run(mean())));
  });

  test("allows just what the guide lists serves a run, through a worker that is killed and one that leaves", async () => {
    const redis = await cluster();
    const options = await user(redis, ...RULES);
    const [file, doomed] = [scratch(), await redis.process(options)];
    const running = run(own("gated", [file]), redis.on(options));
    await until(() => existsSync(file));
    await doomed.stop();
    const leaving = await redis.worker({ ...options, lockDuration: 1000 });
    await until(() => readFileSync(file).length > 1);
    await leaving.close();
    writeFileSync(`${file}.go`, "");
    await redis.worker({ ...options, lockDuration: 1000 });
    expect(bits(await running)).toEqual(bits(await run(own("gated", [file]))));
    expect(await redis.keys()).toEqual([]);
    // The client offers its name and version, and does without.
    const denied = (await redis.admin.acl("LOG", 100)).map((entry) => entry[entry.indexOf("object") + 1]);
    expect(denied.filter((command) => !command.startsWith("client"))).toEqual([]);
  });

  test("denies any one command that a run needs names it", async () => {
    const redis = await cluster();
    const needed = RULES.filter((rule) => rule.startsWith("+") && rule !== "+multi").map((rule) => rule.slice(1));
    for (const command of needed) {
      const options = await user(redis, ...RULES, `-${command}`);
      // Without SELECT there is only database 0.
      for (const error of await refusals(redis, { redis: `${options.redis}/1` })) {
        expectCause(error, new RegExp(`\\b${command}\\b.*ACL`, "i"));
      }
    }
  });

  test("denies transactions still serves a run", async () => {
    const redis = await cluster();
    const options = await user(redis, "~*", "+@all", "-@transaction");
    await redis.worker(options);
    expect(bits(await run(mean(), redis.on(options)))).toEqual(bits(await run(mean())));
  });

  test.each(["~redeal:*", "~bull:*"])("allows only the keys %s says so", async (keys) => {
    const redis = await cluster();
    for (const error of await refusals(redis, await user(redis, keys, "+@all"))) expectCause(error, /ACL.*keys/);
  });

  test("starts to deny a worker's command is reported once by that worker", async () => {
    const redis = await cluster();
    const onError = vi.fn();
    await redis.worker({ ...(await user(redis, ...RULES)), onError });
    await user(redis, ...RULES, "-time");
    const refused = async () => (await redis.admin.acl("LOG")).some((entry) => entry.includes("time") && entry[1] >= 3);
    await until(refused);
    expect(onError).toHaveBeenCalledOnce();
    expectCause(onError.mock.calls[0][0], /ACL/);
  });

  test("is older than version 6 says so", async () => {
    const redis = await cluster();
    const age = (bytes) =>
      Buffer.from(bytes.toString("latin1").replace(/redis_version:\d/, "redis_version:5"), "latin1");
    const port = await relay(createServer(), "connection", redis.port, age);
    for (const error of await refusals(redis, { redis: `redis://127.0.0.1:${port}` })) {
      expectCause(error, /version 5\.[\d.]+, which is too old. Use version 6/);
    }
  });

  test("is a replica says so", async () => {
    const [redis, primary] = [await cluster(), await cluster()];
    await redis.admin.replicaof("127.0.0.1", primary.port);
    for (const error of await refusals(redis)) expectCause(error, /is a replica/);
  });

  test("lacks the database says so", async () => {
    const redis = await cluster();
    for (const error of await refusals(redis, { redis: `${redis.redis}/99` })) expectCause(error, /DB index/);
  });
});
