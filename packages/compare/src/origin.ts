import type { Origin } from "@redeal/core";

export const ORIGIN: Origin = { id: "@redeal/compare", url: import.meta.url };
