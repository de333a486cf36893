import { expect, test } from "vitest";
import { typeFaults } from "../../tooling/types.js";
import { fixture } from "./helpers.js";

test("each column has its own type, and a mistyped key does not compile", () => {
  expect(typeFaults(fixture("types.ts"))).toEqual([]);
});
