// Firefox needs no driver here: its page posts what it found to the server that it came from.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { build } from "esbuild";
import { beforeAll, describe, expect, test } from "vitest";
import { program } from "../../workers/test/cases.js";
import { numbersFrom } from "./engines.js";

const firefox = program("firefox-esr", "firefox");
const files = ["diabetes", "warpbreaks", "visits"].map((name) =>
  readFileSync(new URL(`../../../docs/public/data/${name}.csv`, import.meta.url), "utf8"),
);

/** Background networking is off, and whatever is left of it has the test's server for a proxy, which drops it. */
const preferences = (port) => ({
  "network.proxy.type": 1,
  "network.proxy.http": "127.0.0.1",
  "network.proxy.http_port": port,
  "network.proxy.ssl": "127.0.0.1",
  "network.proxy.ssl_port": port,
  "network.proxy.failover_direct": false,
  "network.proxy.allow_bypass": false,
  "network.dns.disabled": true,
  "network.trr.mode": 5,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "app.normandy.enabled": false,
  "browser.region.network.url": "",
  "browser.safebrowsing.malware.enabled": false,
  "browser.safebrowsing.phishing.enabled": false,
  "datareporting.policy.dataSubmissionEnabled": false,
  "datareporting.healthreport.uploadEnabled": false,
  "dom.push.connection.enabled": false,
  "extensions.update.enabled": false,
});

async function inFirefox() {
  const contents = `import { numbersFrom } from "./engines.js";
    new Promise((resolve) => resolve(numbersFrom(${JSON.stringify(files)})))
      .catch((error) => ({ error: String(error) }))
      .then((found) => fetch("/found", { method: "POST", body: JSON.stringify(found) }));`;
  const stdin = { contents, resolveDir: import.meta.dirname };
  const { outputFiles } = await build({ stdin, bundle: true, format: "esm", platform: "browser", write: false });
  const pages = {
    "/": ["text/html", '<!doctype html><script type="module" src="/main.js"></script>'],
    "/main.js": ["text/javascript", outputFiles[0].text],
  };
  const server = createServer(async (request, response) => {
    if (request.url === "/found") server.emit("found", await json(request));
    const [type = "text/plain", text] = pages[request.url] ?? [];
    response.writeHead(text ? 200 : 404, { "content-type": `${type}; charset=utf-8` }).end(text);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();

  const home = mkdtempSync(join(tmpdir(), "redeal-"));
  const lines = Object.entries(preferences(port)).map((pair) => `user_pref(${JSON.stringify(pair).slice(1, -1)});`);
  writeFileSync(join(home, "user.js"), lines.join("\n"));
  const child = spawn(firefox, ["--headless", "--no-remote", "--profile", home, `http://127.0.0.1:${port}/`], {
    env: { ...process.env, HOME: home },
    stdio: "ignore",
  });
  const closed = once(child, "close");
  try {
    const early = closed.then(([code]) => [{ error: `Firefox ended with code ${code} before it answered.` }]);
    const [found] = await Promise.race([once(server, "found", { signal: AbortSignal.timeout(300_000) }), early]);
    if (found.error) throw new Error(found.error);
    return found;
  } finally {
    child.kill();
    await closed;
    server.closeAllConnections();
    server.close();
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  }
}

describe.skipIf(!firefox)("one seed, in Firefox and in Node", () => {
  let there;
  let here;
  beforeAll(async () => {
    [there, here] = [await inFirefox(), JSON.parse(JSON.stringify(numbersFrom(files)))];
  });

  test.each(["mean", "correlation", "quantile", "median", "clusters", "ols"])(
    "gives the replicates of %s the same bits, since they need only arithmetic and square roots",
    (name) => {
      expect(here[name].replicates).toHaveLength(499);
      expect(there[name].replicates).toEqual(here[name].replicates);
    },
  );

  // The language lets exp, log and pow differ in the last bit. A different resample would move a replicate by about
  // one standard error, so this bound tells rounding from that with room on both sides.
  test("gives every replicate, estimate and end to within a billionth of a standard error", () => {
    const inErrors = ({ replicates, terms }, name) => [
      ...replicates.map((value) => value / here[name].terms[0].standardError),
      ...terms.flatMap(({ estimate, lower, upper }, i) =>
        [estimate, lower, upper].map((value) => value / here[name].terms[i].standardError),
      ),
    ];
    for (const name of Object.keys(here)) {
      const expected = inErrors(here[name], name).map((value) => expect.closeTo(value, 9));
      expect(inErrors(there[name], name), name).toEqual(expected);
    }
  });
});
