import type { Origin } from "@redeal/core";

export const ORIGIN: Origin = { id: "@redeal/nonsmooth", url: import.meta.url };
