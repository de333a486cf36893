// VitePress runs this as it builds the site, so that the page gets the descriptors without the code that they describe.

import { readFileSync } from "node:fs";
import { CONTRASTS } from "@redeal/compose";
import type { Descriptor } from "@redeal/core";
import { EXAMPLES } from "./examples.js";
import { INTERVALS, MODELS, STATISTICS } from "./offered.js";

export interface Menus {
  readonly statistics: Readonly<Record<string, Descriptor>>;
  readonly models: Readonly<Record<string, Descriptor>>;
  readonly methods: readonly string[];
  readonly contrasts: readonly string[];
  /** The examples' data, by file. */
  readonly files: Readonly<Record<string, string>>;
}

export declare const data: Menus;

const descriptorsOf = (factories: Readonly<Record<string, { descriptor: Descriptor }>>): Menus["models"] =>
  Object.fromEntries(Object.entries(factories).map(([name, { descriptor }]) => [name, descriptor]));

const read = (file: string): string => readFileSync(new URL(`../../public/data/${file}`, import.meta.url), "utf8");

export default {
  load: (): Menus => ({
    statistics: descriptorsOf(STATISTICS),
    models: descriptorsOf(MODELS),
    methods: Object.keys(INTERVALS),
    contrasts: Object.keys(CONTRASTS),
    files: Object.fromEntries(EXAMPLES.map(({ file, text }) => [file, text ?? read(file)])),
  }),
};
