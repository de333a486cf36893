import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** The path of a file that comes with this package. The code runs from dist/. */
export const packageFile = (path: string): string => fileURLToPath(new URL(`../${path}`, import.meta.url));

/** This package's version. */
export const version = (): string => JSON.parse(readFileSync(packageFile("package.json"), "utf8")).version;
