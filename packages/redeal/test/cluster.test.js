import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { cluster, redisServer } from "../../bullmq/test/cluster.js";
import { BIN, folder } from "./run.js";

const { cwd, json, path, refusal } = folder({
  "served.mjs": "export default (x) => x[0] + x[1];",
  "other.mjs": "export default (x) => x[0] - x[1];",
});

test.skipIf(!redisServer)("redeal worker serves --redis with the same bits, and only its own modules", async () => {
  const { redis, keys } = await cluster({ password: "s3cret" });
  const worker = spawn(process.execPath, [BIN, "worker", "--redis", redis, "--workers", "1", "./served.mjs"], { cwd });
  onTestFinished(() => worker.kill("SIGKILL"));
  expect(String(await once(worker.stderr, "data"))).toContain("Serving");

  for (const line of [
    "ci events.csv --column x --stat ./served.mjs --interval basic",
    "compare events.csv --column x --group arm --cluster user",
    "regress events.csv --target y --predictors x --scheme wild",
    "coverage --population two-groups --n 10 --trials 5",
  ]) {
    expect(json(`${line} --resamples 99 --redis ${redis}`)).toEqual(json(`${line} --resamples 99`));
  }
  expect(refusal(`ci events.csv --column x --stat ./other.mjs --redis ${redis}`, 1)).toContain("after redeal worker");
  json(`ci events.csv --column x --redis ${redis} --report page.html`);
  expect(readFileSync(path("page.html"), "utf8")).not.toContain("s3cret");
  expect(await keys()).toEqual([]);

  worker.kill("SIGTERM");
  expect(await once(worker, "exit")).toEqual([0, null]);
});
