// Draws docs/public/forest.svg, the README's picture: node packages/report/scripts/forest.mjs
import { writeFileSync } from "node:fs";
import { regress } from "@redeal/oob";
import { plotSvg } from "@redeal/report/plots";
import { dataset } from "../../tooling/fixtures.js";

const result = regress(dataset("diabetes"), { target: "y", standardize: true, seed: 1 });
const title = "Diabetes progression: standardised coefficients, 95% intervals";
writeFileSync(new URL("../../../docs/public/forest.svg", import.meta.url), plotSvg(result, { title }));
