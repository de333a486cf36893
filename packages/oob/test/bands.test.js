import { regress } from "@redeal/oob";
import { expect, test } from "vitest";

test("a prediction band holds the confidence band, also for a level with one row", () => {
  const x = Array.from({ length: 16 }, (_, i) => i);
  const data = { x, kind: x.map((i) => (i === 7 ? "rare" : "usual")), y: x.map((i) => 0.3 * i + Math.sin(5 * i)) };
  const newRows = [
    { x: 7, kind: "rare" },
    { x: 40, kind: "usual" },
  ];
  for (const { confidence, prediction } of regress(data, { target: "y", newRows, seed: 1 }).predictions) {
    expect(prediction.lower).toBeLessThanOrEqual(confidence.lower);
    expect(prediction.upper).toBeGreaterThanOrEqual(confidence.upper);
  }
});
