import type { Origin } from "@redeal/core";

/** Where a worker finds these plugins: the package's entry, which exports every name given to `portable`. */
export const ORIGIN: Origin = { id: "redeal-plugin-example", url: new URL("./index.js", import.meta.url).href };
