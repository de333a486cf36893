/** A child process, which measures each cell that it is sent. An error ends it, and so the run. */
import { CELLS } from "./cells/index.js";
import { measure } from "./measure.js";
import type { Request } from "./pool.js";

process.on("message", async ({ id, options }: Request) => {
  const cell = CELLS.find((candidate) => candidate.id === id);
  if (cell === undefined) throw new Error(`There is no cell ${id}`);
  process.send?.(await measure(cell, options));
});
