// A Redis server and workers for the length of one test.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { bullmq, startWorker } from "@redeal/bullmq";
import { Redis } from "ioredis";
import { onTestFinished } from "vitest";
import { PLUGINS, program, scratch } from "../../workers/test/cases.js";

export const redisServer = program("redis-server");

const BUILT_IN = "statistics schemes bca studentized calibrated nonsmooth compare regression oob coverage";
const plugins = [...BUILT_IN.split(" ").map((name) => `@redeal/${name}`), PLUGINS];

/** Starts a process, and waits until it prints `ready`. */
async function launch(command, args, ready) {
  const child = spawn(command, args, { stdio: ["ignore", "pipe", "inherit"] });
  const exited = once(child, "exit");
  const stop = (signal = "SIGKILL") => child.kill(signal) && exited;
  onTestFinished(() => stop());
  await new Promise((resolve, reject) => {
    child.stdout.on("data", (text) => String(text).includes(ready) && resolve());
    exited.then(() => reject(new Error(`${command} did not start.`)));
  });
  return { stop, signal: (name) => child.kill(name) };
}

async function freePort() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

export async function cluster({ password } = {}) {
  const port = await freePort();
  const args = ["--bind", "127.0.0.1", "--port", port, "--save", "", "--dir", dirname(scratch())];
  if (password) args.push("--requirepass", password);
  const start = () => launch(redisServer, args, "Ready to accept");
  const server = await start();
  const redis = `redis://${password ? `:${encodeURIComponent(password)}@` : ""}127.0.0.1:${port}`;
  const admin = new Redis(redis).on("error", () => {});
  onTestFinished(() => admin.disconnect());
  return {
    redis,
    port,
    server,
    start,
    admin,
    on: (options) => ({ executor: bullmq({ redis, ...options }) }),
    async worker(options) {
      const worker = await startWorker({ redis, plugins, concurrency: 2, ...options });
      onTestFinished(() => worker.close());
      return worker;
    },
    process(options) {
      const file = fileURLToPath(new URL("./fixtures/worker.js", import.meta.url));
      const given = { redis, plugins: ["@redeal/statistics", PLUGINS], concurrency: 1, lockDuration: 1000, ...options };
      return launch(process.execPath, [file, JSON.stringify(given)], "ready");
    },
    /** Every key but those of running workers, which expire within seconds of them. */
    keys: async () => (await admin.keys("*")).filter((key) => !/^redeal:workers:|:(stalled-check|meta)$/.test(key)),
  };
}
