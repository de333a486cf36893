import { show, suggest } from "@redeal/core";
import { type Call, faultAt, isCall, type Literal, type Name, type Node } from "./syntax.js";

/** What an argument must be, in words and as a test. */
type Rule = readonly [string, (value: Literal) => boolean];

/** Past this, a polynomial's columns are mostly rounding. */
const HIGHEST_DEGREE = 25;

const FLAG: Rule = ["TRUE or FALSE", (value) => typeof value === "boolean"];
const BASE: Rule = ["a positive number other than 1", (value) => typeof value === "number" && value > 0 && value !== 1];
const LEVEL: Rule = ["a level in quotes", (value) => typeof value === "string"];
const DEGREE: Rule = [
  `a whole number from 1 to ${HIGHEST_DEGREE}`,
  (value) => Number.isInteger(value) && Number(value) >= 1 && Number(value) <= HIGHEST_DEGREE,
];

/** The functions of one number. */
export const ELEMENTARY = new Map(
  (["log", "log2", "log10", "log1p", "exp", "sqrt", "abs"] as const).map((name) => [name as string, Math[name]]),
);

/** The functions that make categories. */
export const FACTORS = ["factor", "as.factor", "relevel"];

/** Every function, with the arguments that follow its first. */
const SIGNATURES = new Map<string, Readonly<Record<string, Rule>>>([
  ...[...ELEMENTARY.keys(), ...FACTORS, "I", "offset"].map((name) => [name, {}] as const),
  ["log", { base: BASE }],
  ["poly", { degree: DEGREE, raw: FLAG }],
  ["scale", { center: FLAG, scale: FLAG }],
  ["relevel", { ref: LEVEL }],
]);

/** The base of a logarithm, if the expression is one. */
export function baseOf(node: Node): number | undefined {
  if (node.kind === "unary" ? node.operator === "(" : isCall(node, "I")) return baseOf((node as Call).operand);
  if (node.kind !== "call" || !node.name.startsWith("log")) return undefined;
  return node.name === "log2" ? 2 : node.name === "log10" ? 10 : Number(node.options.get("base") ?? Math.E);
}

/** A call, with its arguments matched to their names and checked. It ends at `end`. */
export function callOf(callee: Name, written: readonly Node[], end: number): Call {
  const { name } = callee;
  const rules = SIGNATURES.get(name);
  if (!rules)
    throw faultAt(callee, `A formula has no function ${show(name)}. ${suggest(name, [...SIGNATURES.keys()])}`);
  const [[operand, ...rest], span, known] = [written, { ...callee, end }, Object.keys(rules)];
  if (!operand || (operand.kind === "binary" && operand.operator === "="))
    throw faultAt(span, `${name}() takes a column first, as in ${name}(x). To compare two values, write ==.`);
  const options = new Map<string, Literal>();
  for (const argument of rest) {
    const isNamed = argument.kind === "binary" && argument.operator === "=";
    const [label, given] = isNamed ? [argument.left, argument.right] : [undefined, argument];
    const key = label?.kind === "name" ? label.name : known.find((each) => !options.has(each));
    if (key === undefined || options.has(key)) throw faultAt(argument, `${name}() has no use for this argument.`);
    if (!known.includes(key)) {
      const remedy = known.length > 0 ? suggest(key, known) : "It takes only a column.";
      throw faultAt(label ?? argument, `${name}() has no argument ${show(key)}. ${remedy}`);
    }
    const short = given.kind === "name" && /^[TF]$/.test(given.name) ? given.name === "T" : undefined;
    const value = given.kind === "literal" ? given.value : short;
    const [rule, holds] = rules[key];
    if (value === undefined || !holds(value)) throw faultAt(given, `The ${key} of ${name}() must be ${rule}.`);
    options.set(key, value);
  }
  if (name === "relevel" && options.size === 0)
    throw faultAt(span, 'relevel() needs the level to put first, as in relevel(g, ref = "b").');
  return { ...span, kind: "call", operand, options, written };
}
