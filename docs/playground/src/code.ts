// A plan as a program.

import { plainText } from "@redeal/report";
import { type Plan, Use } from "./plan.js";

/** A longer list or object gets a line for each item. */
const LONGEST = 72;

const WITH_GAPS = `// An empty row for each that was left out, so that its pair is left out too.
for (const name of Object.keys(columns)) columns[name] = [...columns[name], ...Array(dropped).fill(null)];
`;

/** A value as source. Its keys are the library's own; whatever the user wrote is inside a string. */
function literal(value: unknown, indent = ""): string {
  if (value instanceof Use) return `${value.descriptor.name}(${value.args.map((arg) => literal(arg)).join(", ")})`;
  if (typeof value !== "object" || value === null) return plainText(JSON.stringify(value));
  const inner = `${indent}  `;
  const listed = Array.isArray(value);
  const items = Object.entries(value).map(([key, item]) => (listed ? "" : `${key}: `) + literal(item, inner));
  const line = listed ? `[${items.join(", ")}]` : `{ ${items.join(", ")} }`;
  if (line.length <= LONGEST) return line;
  return `${line[0]}\n${items.map((item) => `${inner}${item},\n`).join("")}${indent}${line.at(-1)}`;
}

/** The module that gives a plan's numbers. */
export function codeOf({ call, input, statistic, methods, options }: Plan): string {
  const uses = [statistic, ...methods, ...Object.values(options)].filter((value) => value instanceof Use);
  const names = new Set([call, "formatResult", ...uses.map(({ descriptor }) => descriptor.name)]);
  const imports = `import { ${[...names].sort().join(", ")} } from "redeal";`;
  if (!input) {
    const interval = Object.fromEntries(methods.map((method) => [method.descriptor.name, method]));
    const study = `const result = ${call}(${literal({ statistic, ...options, interval })});`;
    return `${imports}\n\n${study}\nconsole.log(formatResult(result));\n`;
  }
  const [interval, ...others] = methods;
  const args = ["columns", ...(statistic ? [literal(statistic)] : []), literal({ ...options, interval })];
  const alongside = `const alongside = ${literal(others)}.map((other) => result.interval(other));\n`;
  const gaps = options.id !== undefined && options.missing === "drop";
  return `${imports}
import { readTable } from "redeal/io";

const { columns${gaps ? ", dropped" : ""} } = await readTable(${literal(input.file)}, ${literal(input.options)});
${gaps ? WITH_GAPS : ""}const result = ${call}(${args.join(", ")});
${others.length > 0 ? alongside : ""}console.log(formatResult(result${others.length > 0 ? ", { alongside }" : ""}));
`;
}
