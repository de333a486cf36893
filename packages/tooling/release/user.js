// What a user does first, which must work however redeal was installed.
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { build } from "esbuild";
import { expect, onTestFinished } from "vitest";
import { run, tool } from "../outside.js";

const HOURS = [3, 5, 7, 18, 43, 85, 91, 98, 100, 130, 230, 487];

const program = (redis) => `
import { bootstrap, bootstrapAsync, bullmq, isRedealError, type Result, sd, workers } from "redeal";
import { defineInterval } from "redeal/core";
import { plotSvg } from "redeal/plots";

const hours = ${JSON.stringify(HOURS)};
const here: Result = bootstrap(hours, sd(), { seed: 1 });
const there = await bootstrapAsync(hours, sd(), { seed: 1, executor: workers({ threads: 2, threshold: 0 }) });
// @ts-expect-error A level is a number.
export const mistyped = () => bootstrap(hours, sd(), { level: "95%" });
console.log([here.upper === there.upper, typeof defineInterval, plotSvg(here).includes("</svg>")].join());
try {
  bullmq({ redis: "${redis}" });
} catch (error) {
  console.log(isRedealError(error) && error.code);
}
`;

/** The Redis address of a server that hangs up, for calls that must be refused before they connect. */
export async function deadEnd() {
  const server = createServer((socket) => socket.destroy());
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close());
  return `redis://127.0.0.1:${server.address().port}`;
}

export const TSC_FLAGS = "main.ts --strict --module nodenext --target es2022".split(" ");

/** How to run the command, the compiler and the program in a project that has a node_modules. */
export const withNpm = (project) => ({
  redeal: (...words) => run(project, join(project, "node_modules/.bin/redeal"), ...words),
  compile: () => run(project, tool("tsc"), ...TSC_FLAGS),
  main: () => run(project, process.execPath, "main.js"),
});

export async function expectToWork(project, { redeal, compile, main }) {
  const redis = await deadEnd();
  writeFileSync(join(project, "main.ts"), program(redis));
  writeFileSync(join(project, "hours.csv"), `hours\n${HOURS.join("\n")}\n`);
  await compile();
  expect(await main()).toBe("true,function,true\nNOT_INSTALLED\n");

  expect(await redeal("demo")).toMatch(/bmi +24\.7/);
  const job = "ci hours.csv --stat sd --seed 1".split(" ");
  const checkout = await run(project, process.execPath, tool("redeal"), ...job);
  expect(await redeal(...job, "--workers", "2")).toBe(checkout);
  for (const words of [["worker"], job]) {
    await expect(redeal(...words, "--redis", redis)).rejects.toThrow("npm install bullmq@6 ioredis@6");
  }

  // A bundler finds the browser's versions, and for Node does not insist on the optional peers.
  for (const platform of ["browser", "node"]) {
    await build({
      absWorkingDir: project,
      entryPoints: ["main.ts"],
      bundle: true,
      format: "esm",
      write: false,
      platform,
      logLevel: "error",
    });
  }
}
