import type { Origin } from "@redeal/core";

export const ORIGIN: Origin = { id: "@redeal/studentized", url: import.meta.url };
