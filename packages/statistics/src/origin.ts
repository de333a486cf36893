import type { Origin } from "@redeal/core";

export const ORIGIN: Origin = { id: "@redeal/statistics", url: import.meta.url };
