import { once } from "node:events";
import { createServer } from "node:http";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import { bca } from "@redeal/bca";
import { mean } from "@redeal/statistics";
import { build } from "esbuild";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { program, run } from "./cases.js";

const executablePath = program("chromium");
const FLAGS = [
  "disable-gpu",
  "disable-quic",
  "no-first-run",
  "disable-background-networking",
  "disable-component-update",
  "disable-sync",
];
const ISOLATED = { "cross-origin-opener-policy": "same-origin", "cross-origin-embedder-policy": "require-corp" };

// Nothing is marked external, so this fails if any import needs Node.
const { outputFiles } = await build({
  entryPoints: ["page", "worker"].map((name) => fileURLToPath(new URL(`fixtures/web/${name}.js`, import.meta.url))),
  bundle: true,
  format: "esm",
  platform: "browser",
  outdir: "unused",
  write: false,
  tsconfigRaw: {},
});
const files = new Map(outputFiles.map(({ path, text }) => [`/${basename(path)}`, text]));

test("the executors bundle for a browser without Node", () => {
  expect(files.get("/page.js")).toContain("webWorkers");
  expect(files.get("/page.js")).not.toMatch(/"node:|piscina|ioredis/);
});

describe.skipIf(!executablePath)("in Chromium", () => {
  let browser;
  let page;
  const server = createServer(({ url }, response) => {
    const script = files.get(url);
    const headers = { "content-type": script ? "text/javascript" : "text/html", ...(url === "/" ? {} : ISOLATED) };
    response.writeHead(url === "/absent.js" ? 404 : 200, headers);
    response.end(script ?? '<script type="module" src="/page.js"></script>');
  });
  const visit = (path) => page.goto(`http://127.0.0.1:${server.address().port}${path}`);
  const attempt = (options) => page.evaluate((given) => globalThis.attempt(given), options);

  beforeAll(async () => {
    await once(server.listen(0, "127.0.0.1"), "listening");
    const { chromium } = await import("playwright-core");
    browser = await chromium.launch({ executablePath, args: FLAGS.map((flag) => `--${flag}`) });
    page = await browser.newPage();
  });
  afterAll(async () => {
    await browser?.close();
    server.close();
  });

  test.each([
    ["without", "/", false],
    ["with", "/isolated", true],
  ])("Web Workers %s shared memory give the bits of the page and of Node", async (_, path, isolated) => {
    await visit(path);
    expect(await page.evaluate(() => "SharedArrayBuffer" in globalThis)).toBe(isolated);
    for (const statistic of ["mean", "range"]) {
      const inline = await attempt({ statistic });
      expect(inline.replicates).toHaveLength(200);
      for (const threads of [1, 2, 3]) expect(await attempt({ statistic, threads })).toEqual(inline);
    }
    const data = Array.from({ length: 2100 }, (_, i) => ((i * i) % 101) / 7);
    const inNode = await run(mean(), { interval: bca() }, data);
    expect((await attempt({ threads: 2 })).replicates).toEqual([...inNode.replicates()]);
  });

  test.each([
    ["an error", { statistic: "throwing" }, { code: "STATISTIC_FAILED", cause: "SyntaxError" }],
    ["a plugin that is not served", { reweight: true }, { code: "UNKNOWN_PLUGIN" }],
    ["a worker file that is missing", { file: "/absent.js" }, { code: "EXECUTOR_FAILED" }],
    ["a worker that closes itself", { statistic: "closing" }, { code: "EXECUTOR_FAILED" }],
    ["an abort in a busy loop", { statistic: "spinning", abort: 500 }, { name: "TimeoutError" }],
  ])("%s ends the run and its workers", async (_, options, expected) => {
    await visit("/");
    expect(await attempt({ threads: 1, ...options })).toMatchObject(expected);
    await vi.waitUntil(() => page.workers().length === 0, { timeout: 60_000 });
  });

  test.each(["workers", "bullmq"])("%s() says that it needs Node", async (name) => {
    await visit("/");
    await expect(page.evaluate((key) => globalThis.nodeOnly[key](), name)).rejects.toThrow("needs Node");
  });
});
