import { createHash } from "node:crypto";
import { deflateSync, inflateSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { playground } from "./playground.js";
import { browser, origin, PATIENCE, withPage } from "./served.js";

const fragmentOf = (json) => `#v1=${deflateSync(json).toString("base64url")}`;
const settingsIn = (link) => JSON.parse(inflateSync(Buffer.from(link.split("#v1=")[1], "base64url")));

const [MINE, THEIRS] = ["mine\n1\n2\n9", "größe,b\n5,1\n6,7\n16,2"];

describe.skipIf(!browser)("what the playground keeps and links to", () => {
  let page;
  withPage((opened) => {
    page = opened;
  });
  const { all, chooseFile, control, copy, error, finished, open, paste, pick, press, result, type } = playground(
    () => page,
  );
  const shows = (text) => expect.poll(() => all("textarea").inputValue(), PATIENCE).toBe(text);
  const stored = () => page.evaluate(() => JSON.stringify([{ ...localStorage }, { ...sessionStorage }]));

  test("data and settings outlast Back, a reload and an example, until Clear", async () => {
    await open();
    await paste(MINE);
    await type("Seed", "7");
    await page.getByRole("link", { name: "watch them cover" }).click();
    await control("textbox", "Trials").waitFor();
    await page.goBack();
    await shows(MINE);
    await page.reload();
    expect(await result()).toMatchObject({ seed: 7, n: 3 });

    await press("A correlation");
    expect(JSON.stringify(settingsIn(await copy("Link")))).not.toContain("mine");
    await press("My data");
    await shows(MINE);

    await press("Clear");
    await shows("");
    expect(await stored()).not.toContain("playground.data");
  });

  test("a link restores a result, and leaves the user's own data alone", async () => {
    await open();
    await paste(THEIRS);
    await pick("Statistic", "ratio");
    await type("Seed", "theirs");
    const [link, expected] = [await copy("Link"), await result()];
    await press("Clear");
    await paste(MINE);

    await page.goto(`${origin}/icon.svg`);
    await page.goto(link);
    await shows(THEIRS);
    expect(await result()).toEqual(expected);
    await type("Seed", "changed");
    await page.reload();
    await shows(THEIRS);
    expect(await control("textbox", "Seed").inputValue()).toBe("changed");
    await press("Close the link");
    await shows(MINE);
    await page.reload();
    await shows(MINE);
  });

  test("a link says when it cannot hold the data, and its settings wait for it", async () => {
    const noise = (i) => createHash("sha256").update(String(i)).digest().readUInt32BE();
    const text = `a,b\n${Array.from({ length: 2000 }, (_, i) => `${noise(i)},${i === 3 ? "" : noise(-i)}`).join("\n")}`;
    await open();
    await chooseFile("large.csv", text);
    await pick("Column", "b");
    await type("Resamples", "199");
    await press("Leave these rows out");
    const [link, expected] = [await copy("Link"), await result()];
    expect(await all(".copy p").innerText()).toMatch(/too large.*only the settings/);

    await page.goto(link);
    await shows("");
    expect(await all(".file").innerText()).toMatch(/large\.csv.*too large/);
    await chooseFile("again.csv", text);
    expect(await result()).toEqual(expected);
  });

  test("a broken or hostile link gets a message, and changes nothing", async () => {
    await open();
    await paste(MINE);
    const whole = fragmentOf(JSON.stringify({ example: "", text: THEIRS }));
    const cut = fc.sample(fc.integer({ min: 4, max: whole.length - 2 }), { seed: 1, numRuns: 5 });
    const fragments = [
      ...new Set(cut.map((end) => whole.slice(0, end))),
      "#v1=<img src=x>",
      whole.replace("v1", "v2"),
      fragmentOf(JSON.stringify({ text: "1\n".repeat(2_000_000) })),
      ...["null", "[]", '{"statistic":"constructor"}', '{"typed":{"a":{}}}', '{"__proto__":{}}'].map(fragmentOf),
    ];
    for (const fragment of fragments) {
      await open(fragment);
      expect(await all(".notice").innerText()).toContain("cannot be opened");
      await shows(MINE);
      await open("#");
      await all(".notice").waitFor({ state: "detached" });
    }

    await open(fragmentOf(JSON.stringify({ example: "", text: THEIRS, file: "../<b>run.sh", seed: "<b>$(x)" })));
    await shows(THEIRS);
    expect(await copy("Command")).toMatch(/^redeal ci data\.csv .* --seed '<b>\$\(x\)' /);
    expect(await all("b").count()).toBe(0);
  });

  test("data that is too large to keep is said to be, and its settings are kept", async () => {
    await open();
    await type("Resamples", "19");
    await chooseFile("long.csv", `x,note\n${`1,${"a".repeat(300_000)}\n2,b\n`.repeat(8)}`);
    expect(await all(".notice").innerText()).toContain("too large");
    await page.reload();
    expect(await error()).toContain("Paste");
    expect(await control("textbox", "Resamples").inputValue()).toBe("19");
  });

  test.each([
    ["full", "Storage.prototype.setItem = function (key) { if (key.startsWith('redeal')) throw new Error('full'); }"],
    [
      "blocked",
      `for (const name of ["getItem", "setItem", "removeItem"])
        Storage.prototype[name] = (key) => { if (key.startsWith("redeal")) throw new Error("blocked"); return null; }`,
    ],
  ])("a storage that is %s breaks nothing", async (_, script) => {
    await page.addInitScript(script);
    await open();
    await paste(MINE);
    expect((await result()).terms[0].estimate).toBe(4);
    expect(await all(".notice").innerText()).toContain("full or blocked");
    await press("Clear");
    await finished();
    await shows("");
  });
});
