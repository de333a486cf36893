import type { Origin } from "@redeal/core";

/** Where workers find this package's plugins. */
export const ORIGIN: Origin = { id: "@redeal/rank", url: import.meta.url };
