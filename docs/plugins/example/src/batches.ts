import { checkInteger, portable, type Scheme } from "@redeal/core";
import { ORIGIN } from "./origin.js";

/** Draws whole batches of `size` consecutive rows, for data that was measured that many at a time. */
export function batches(size: number): Scheme {
  checkInteger("size", size, 1);
  return portable<Scheme>(ORIGIN, "batches", [size], {
    name: "batches",
    fit(table) {
      const starts = Int32Array.from({ length: Math.ceil(table.n / size) }, (_, unit) => unit * size);
      const ends = starts.map((start) => Math.min(start + size, table.n));
      return { sample: { table, units: { starts, ends } } };
    },
  });
}
