// Uses the playground as a person does: by the names of its controls.
import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { origin } from "./served.js";

/** `pageOf` gives the page that is being tested. */
export function playground(pageOf) {
  const all = (selector) => pageOf().locator(`.playground ${selector}`);
  const control = (role, name) => pageOf().locator(".playground").getByRole(role, { name, exact: true });
  const finished = () => all("[data-state=finished]").waitFor({ state: "attached" });
  const press = (name) => control("button", name).click();

  async function download(name) {
    await finished();
    const [file] = await Promise.all([pageOf().waitForEvent("download"), press(name)]);
    return { name: file.suggestedFilename(), text: readFileSync(await file.path(), "utf8") };
  }

  return {
    all,
    control,
    finished,
    press,
    download,
    open: (path = "") => pageOf().goto(`${origin}/playground/${path}`),
    type: (name, text) => control("textbox", name).fill(text),
    paste: (text) => all("textarea").fill(text),
    pick: (name, value) => control("combobox", name).selectOption({ value }),
    chooseFile: async (name, text) => {
      await all("[type=file]").setInputFiles({ name, mimeType: "text/csv", buffer: Buffer.from(text) });
      await all(".file").getByText(name).waitFor();
    },
    async error() {
      await finished();
      return all(".bar .error").innerText();
    },
    async result() {
      await finished();
      expect(await all(".bar .error").innerText()).toBe("");
      return JSON.parse((await download("JSON")).text);
    },
    async copy(name) {
      await finished();
      await press(name);
      return all(`pre[data-kind=${name}]`).textContent();
    },
    /** The text of what matches in the report that is shown. */
    inReport: (selector) =>
      all("iframe").evaluate(
        (frame, css) => [...frame.contentDocument.querySelectorAll(css)].map(({ textContent }) => textContent.trim()),
        selector,
      ),
  };
}

/** A result's numbers: a study's tallies, or each term's estimate and ends. */
export const numbersIn = ({ rows, terms }) =>
  rows?.map(({ coverage, truthAbove, medianWidth }) => [coverage, truthAbove, medianWidth]) ??
  terms.map(({ estimate, lower, upper }) => [estimate, lower, upper]);

/** Math.log and its kin are not the same to the last bit in every engine. An open end is stored as text. */
export const nearly = (rows) =>
  rows.map((row) => row.map((value) => (Number.isFinite(value) ? expect.closeTo(value, 9) : value)));
