import { bootstrap } from "@redeal/core";
import { FORMATS, formatResult } from "@redeal/report";
import { mean } from "@redeal/statistics";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { thrown } from "../../tooling/fixtures.js";
import { HOSTILE, hours, joined, one, quick, rowOf, withTerms } from "./results.js";

const span = (term, lower, upper) => ({ term, estimate: (lower + upper) / 2, lower, upper });

describe("the terminal", () => {
  test("one term gets a table, a histogram, a finding, its method and the seed", () => {
    const text = formatResult(one);
    expect(rowOf(text, "mean")).toEqual(["mean", "108.1", ...Array(4).fill(expect.stringMatching(/^\d+$/))]);
    expect(text).toMatch(/█.*\n.*─●─/);
    expect(joined(text)).toMatch(/The estimated mean is 108.1, and the data puts it between \d+ and \d+\./);
    expect(text).toContain("Method: percentile.");
    expect(formatResult(one, { source: "hours.csv" })).toContain("95% interval: mean\nhours.csv: 12 rows");
    expect(text).toContain("12 rows, 999 resamples, seed 1");
  });

  test("an open end is infinite in the table, an arrow in the bar and words in the verdict", () => {
    const text = formatResult(one.interval({ alternative: "greater" }));
    expect(rowOf(text, "mean").slice(3, 5)).toEqual(["∞", "∞"]);
    expect(text).toContain("─→");
    expect(joined(text)).toMatch(/at \d+ or more\. A one-sided 95% interval is a bound, made to lie below the true/);
  });

  test("constant data is not shown as certainty", () => {
    const text = joined(formatResult(bootstrap([5, 5, 5], mean(), quick)));
    expect(text).toContain("is 5, and the data varies too little");
    expect(text).toContain("(DEGENERATE)");
  });

  test("a bar meets the zero line just when its interval holds zero, however near it comes", () => {
    const text = formatResult(withTerms(span("a", 1e-6, 10), span("b", -1e-6, 10), span("c", -10, -1e-6)), {
      width: 120,
    });
    expect(["a", "b", "c"].map((name) => /[│┼]/.exec(rowOf(text, name).join(""))[0])).toEqual(["│", "┼", "│"]);
    expect(joined(text)).toMatch(/ a is .* above zero\. .* b is .* does not show whether .* c is .* below zero\./);
  });

  test("an end within Monte Carlo error of zero is marked", () => {
    const text = formatResult(withTerms({ ...span("a", 0.01, 2), monteCarloError: { lower: 0.02, upper: 0.02 } }));
    expect(rowOf(text, "a").at(-1)).toBe("above?");
    expect(joined(text)).toContain("That is above zero (a close call).");
  });

  test("reasons that differ only in a number are said once", () => {
    const term = (name, method, df) => ({ ...span(name, 1, 2), method, reason: `A t with ${df} degrees, at 0.95` });
    const text = joined(formatResult(withTerms(term("a", "t", 431), term("b", "t", 63), term("c", "u", 7))));
    expect(text).toContain(
      "Method for a and b: t. A t with 63 to 431 degrees, at 0.95. Method for c: u. A t with 7 deg",
    );
  });

  test("terms share one scale, so a small one never gets a long bar", () => {
    const text = formatResult(withTerms(span("a", 1000, 9000), span("b", -0.001, 0.003)), { width: 120 });
    expect(rowOf(text, "a").at(-1)).toMatch(/─{9}●─{9}/);
    expect(rowOf(text, "b").at(-1)).toBe("●");
  });

  test("wide, combining and emoji names line up", () => {
    const names = ["abcdef", "収益の", "cafe\u0301xy", "👩‍👩‍👧🇫🇷❤️", "한국어".normalize("NFD")];
    const lines = formatResult(withTerms(...names.map((name) => span(name, 1, 2)))).split("\n");
    const rests = names.map((name) => lines.find((line) => line.startsWith(name)).slice(name.length));
    expect(new Set(rests).size).toBe(1);
  });

  test("no line is wider than the terminal, and no number is lost to fit", () => {
    const term = fc.record({
      name: fc.stringMatching(/^[a-z][a-z _]{0,90}[a-z]$/),
      offset: fc.constantFrom(0, 1e9),
      half: fc.constantFrom(0.25, 500),
    });
    const property = fc.property(
      fc.array(term, { minLength: 1, maxLength: 6 }),
      fc.integer({ min: 40, max: 200 }),
      (terms, width) => {
        const result = withTerms(...terms.map(({ name, offset, half }) => span(name, offset - half, offset + half)));
        const text = formatResult(result, { width });
        expect(Math.max(...text.split("\n").map((line) => line.length))).toBeLessThanOrEqual(width);
        const numbers = text.split(/\s+/).map(Number);
        for (const { lower, upper } of result.terms) expect(numbers).toEqual(expect.arrayContaining([lower, upper]));
      },
    );
    fc.assert(property, { seed: 1, numRuns: 300 });
  });

  test("colour adds codes and nothing else", () => {
    const result = withTerms(span("a", 1, 2), span("b", -1, 2));
    const coloured = formatResult(result, { color: true }).split("\x1b");
    expect(coloured.length).toBeGreaterThan(1);
    expect(coloured.map((part) => part.replace(/^\[\d+m/, "")).join("")).toBe(formatResult(result));
  });
});

describe("names stay text", () => {
  const hostile = {
    ...withTerms(...HOSTILE.map((name) => ({ ...span(name, -2, -1), method: name, reason: name }))),
    seed: HOSTILE[2],
    diagnostics: HOSTILE.map((message) => ({ code: "X", message })),
  };
  const write = (format) => formatResult(hostile, { format, title: HOSTILE.join(""), source: HOSTILE.join("") });

  test.each(FORMATS)("%s holds no control or bidi character", (format) => {
    expect(write(format).replaceAll("\n", "")).not.toMatch(/[\p{Cc}\p{Cs}\p{Bidi_Control}\u2028]/u);
  });

  test("JSON still parses back to the same names", () => {
    expect(JSON.parse(write("json")).terms.map(({ term }) => term)).toEqual(HOSTILE);
  });

  test("CSV quotes formulas and leaves negative numbers alone", () => {
    const lines = write("csv").trimEnd().split("\n");
    expect(lines).toHaveLength(HOSTILE.length + 1);
    expect(lines[5]).toMatch(/^'=1\+1,-1.5,-2,-1,1,/);
    expect(lines[6]).toMatch(/^' @SUM/);
    expect(lines[7]).toMatch(/^"a;'=cmd",/);
    expect(formatResult(withTerms(span("-5", 1, 2)), { format: "csv" })).toContain("\n-5,");
  });

  test("Markdown opens no tag, link, emphasis or cell", () => {
    const bare = write("markdown").replace(/\\./g, "");
    expect(bare).not.toMatch(/[<>[\]`]|__/);
    expect(bare.match(/\*/g)).toHaveLength(4);
    const cells = bare.split("\n").flatMap((line) => (line.startsWith("|") ? line.split("|").length : []));
    expect(new Set(cells).size).toBe(1);
  });
});

describe("for programs", () => {
  const open = bootstrap(hours, mean(), { ...quick, alternative: "less" });

  test("JSON is the result, with an open end as null", () => {
    const parsed = JSON.parse(formatResult(open, { format: "json" }));
    expect(parsed).toEqual(JSON.parse(JSON.stringify(open)));
    expect(parsed.lower).toBeNull();
  });

  test("CSV has every digit, and an empty cell for an open end", () => {
    const [header, row] = formatResult(open, { format: "csv" })
      .split("\n")
      .map((line) => line.split(","));
    const fields = Object.fromEntries(header.map((name, i) => [name, row[i]]));
    expect(fields).toMatchObject({ estimate: String(open.estimate), lower: "", upper: String(open.upper), seed: "1" });
  });

  test("a copy of a result's fields gives the same table", () => {
    for (const copy of [structuredClone(open), JSON.parse(JSON.stringify(open))]) {
      expect(rowOf(formatResult(copy), "mean")).toEqual(rowOf(formatResult(open), "mean"));
    }
  });

  test("mistakes are named", () => {
    expect(thrown(() => formatResult(one, { format: "jsno" })).message).toContain('Did you mean "json"?');
    expect(thrown(() => formatResult(one, { colour: true })).code).toBe("INVALID_OPTION");
    for (const wrong of [undefined, 3, Promise.resolve(one)])
      expect(thrown(() => formatResult(wrong)).code).toBe("INVALID_RESULT");
  });
});
