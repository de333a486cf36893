import { readBatches } from "@redeal/io";
import { parseTable } from "@redeal/io/text";
import { expect, test } from "vitest";
import { codes, read, refuses, rejects, scratch } from "./helpers.js";

const save = scratch();
const columns = ["p", "t"].map((name) => ({ name, type: "class" }));
const table = (rows) => `p,t\n${rows.replaceAll(" ", "\n")}`;

test.each([
  ["1.0,1 0.0,2", { p: [1, 0], t: [1, 2] }],
  ["Y,true N,TRUE y,false", { p: [1, 0, 1], t: [1, 1, 0] }],
  ["yes,yes no,no unsure,no", { p: ["yes", "no", "unsure"], t: ["yes", "no", "no"] }],
  ["1,1 2,2 3,3 unsure,3", { p: ["1", "2", "3", "unsure"], t: [..."1233"] }],
  ["T,T F,N N,F", { p: [..."TFN"], t: [..."TNF"] }],
])("the classes %j are all numbers or all text", (rows, expected) => {
  expect(read(table(rows), { columns })).toEqual(expected);
});

test.each([
  ["Rome.,Rome Oslo,Oslo", 1],
  ["rome,Rome oslo,Oslo", 0],
  ["Rome,Rome rome,Rome", 1],
  ["1.0,1 Oslo,Oslo", 1],
  ["Yes,yes maybe,maybe", 1],
])("the spellings in %j are merged or kept only on request", (rows, asWritten) => {
  const agreeing = (spellings) => {
    const { p, t } = read(table(rows), { columns, spellings });
    return p.filter((label, i) => label === t[i]).length;
  };
  refuses(table(rows), { columns }, "AMBIGUOUS_LABELS", 'spellings: "keep"', 'spellings: "merge"');
  expect([agreeing("keep"), agreeing("merge")]).toEqual([asWritten, 2]);
});

test("codes that differ in case stay apart, and are reported", () => {
  const found = parseTable(table("a,A b,b"), { columns });
  expect([found.columns.p, found.columns.t, codes(found)]).toEqual([["a", "b"], ["A", "b"], ["SIMILAR_LABELS"]]);
});

test("free answers may all differ, and a gap among numbers is still missing", () => {
  const answers = Array.from({ length: 2000 }, (_, i) => `answer${i},answer${i}`).join(" ");
  expect(read(table(answers), { columns }).p).toHaveLength(2000);
  refuses(table("1,1 ?,0"), { columns }, "MISSING_VALUE");
});

test("batches never change from numbers to text, unless they are text from the start", async () => {
  const file = save("late.csv", table(`${"yes,no ".repeat(100_000)}unsure,no`));
  const last = async (asText) => {
    let label;
    for await (const { p } of readBatches(file, { columns: [{ ...columns[0], asText }, columns[1]] })) label = p.at(-1);
    return label;
  };
  await rejects(last(false), "NOT_A_NUMBER", "Line 100002", "asText: true");
  expect(await last(true)).toBe("unsure");
});

test("groups can be kept apart too", () => {
  const options = { columns: [{ name: "p", type: "label" }], spellings: "keep" };
  expect(read(table("Rome,1 rome,2"), options).p).toEqual(["Rome", "rome"]);
});
