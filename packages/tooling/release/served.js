// Serves the site that `npm run docs:build` built, and opens it in Chromium.
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { chromium } from "playwright-core";
import { afterAll, afterEach, beforeEach, expect } from "vitest";
import { program } from "../../workers/test/cases.js";
import { root } from "../workspaces.js";

export const site = join(root, "docs/.vitepress/dist");
if (!existsSync(site)) throw new Error("There is no site to test. Run `npm run docs:build` first.");

const fileAt = (pathname) => join(site, pathname.replace(/\/$/, "/index.html"));

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };
const received = [];
const server = createServer(({ method, url }, response) => {
  const file = fileAt(url.split("?")[0]);
  const found = existsSync(file);
  received.push({ method, url, found });
  response.writeHead(found ? 200 : 404, { "content-type": TYPES[extname(file)] ?? "text/plain" });
  response.end(found ? readFileSync(file) : "");
});
await once(server.listen(0, "127.0.0.1"), "listening");
export const origin = `http://127.0.0.1:${server.address().port}`;

const executablePath = program("chromium");
export const browser = executablePath && (await chromium.launch({ executablePath, args: ["--disable-gpu"] }));
afterAll(async () => {
  await browser?.close();
  server.close();
});

export const PATIENCE = { timeout: 60_000 };

/** Hands each test of the suite a new page. */
export function withPage(receive) {
  let page;
  let faults;

  beforeEach(async () => {
    const context = await browser.newContext();
    faults = [];
    received.length = 0;
    // A request for anywhere else, the worker's included, is recorded and never sent.
    await context.route(
      (url) => url.origin !== origin,
      (route) => {
        faults.push(`requested ${route.request().url()}`);
        return route.abort();
      },
    );
    page = await context.newPage();
    page.setDefaultTimeout(PATIENCE.timeout);
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    receive(page);
  });

  // Every test also shows that the page only fetched the site's own files, and sent nothing with them.
  afterEach(async () => {
    await page.context().close();
    expect(faults).toEqual([]);
    expect(received.filter(({ method, url, found }) => method !== "GET" || url.includes("?") || !found)).toEqual([]);
  });
}
