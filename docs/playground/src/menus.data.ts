// VitePress runs this as it builds the site, so that the page gets the descriptors without the code that they describe.

import type { Descriptor } from "@redeal/core";
import { INTERVALS, STATISTICS } from "./offered.js";

export interface Menus {
  readonly statistics: Readonly<Record<string, Descriptor>>;
  readonly methods: readonly string[];
}

export declare const data: Menus;

export default {
  load: (): Menus => ({
    statistics: Object.fromEntries(Object.entries(STATISTICS).map(([name, { descriptor }]) => [name, descriptor])),
    methods: Object.keys(INTERVALS),
  }),
};
