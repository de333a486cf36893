import type { Origin } from "@redeal/core";

/** Where workers find this package's plugins. */
export const ORIGIN: Origin = { id: "@redeal/regression", url: import.meta.url };
