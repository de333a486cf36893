import type { Origin } from "@redeal/core";

/** Where workers find this package's plugins. */
export const ORIGIN: Origin = { id: "@redeal/nonsmooth", url: import.meta.url };
