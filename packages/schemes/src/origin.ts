import type { Origin } from "@redeal/core";

export const ORIGIN: Origin = { id: "@redeal/schemes", url: import.meta.url };
