// The grammar of a filter: a field, an operator and a value. It is only ever parsed.
import { RedealError, show, type Text } from "@redeal/core";
import { invalidOption } from "@redeal/core/engine";

/** One test that a row must pass. */
export interface Condition {
  /** As it was written. */
  readonly source: string;
  readonly field: string;
  readonly operator: "=" | "!=" | "<" | ">" | "<=" | ">=";
  /** Empty for a missing value. */
  readonly text: string;
  readonly kind: "text" | "number" | "date";
  /** The number, or the date in milliseconds. */
  readonly value: number;
}

const FORM = /^(?:"([^"]+)"\s*|([^"=<>!][^=<>!]*))(!=|<=|>=|[=<>])(.*)$/s;
const NUMBER = /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i;
/** As numbers, 007 would equal 7, and two long ids each other. */
const CODE = /^-?(0\d+|\d{16,})$/;
const JOINED = /(&&|\|\||[,;]|\s(and|or)\s)\s*[\w.]+\s*(!=|[=<>])/i;
const DATE = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[-+]\d\d:\d\d)?)?$/;

/** Whether text is one decimal number, as a program would write it. */
export const isNumeral = (text: string): boolean => NUMBER.test(text) && Number.isFinite(Number(text));

/** An ISO 8601 date in milliseconds, or NaN. With no zone it is UTC, so that the machine cannot matter. */
export function instantOf(text: string): number {
  const [, day, time = "00:00", zone = "Z"] = DATE.exec(text) ?? [];
  return day ? Date.parse(`${day}T${time}${zone}`) : Number.NaN;
}

function parseCondition(source: string): Condition {
  const malformed = (problem: Text): RedealError =>
    new RedealError("INVALID_OPTION", [{ option: "where" }, ` cannot read ${show(source)}. `, problem]);
  const [, quotedField, bareField, operator, rest] = FORM.exec(source.trim()) ?? [];
  if (operator === undefined || /^\s*[=<>]/.test(rest)) {
    throw malformed('Write a field, one of =, !=, <, >, <= and >=, and a value, as in "status=200".');
  }
  const quoted = /^(?:"([^"]*)"|'([^']*)')$/.exec(rest.trim());
  const text = (quoted ? (quoted[1] ?? quoted[2]) : rest).trim().normalize();
  if (!quoted && JOINED.test(text)) {
    throw malformed("Give each condition by itself, and all must hold. If this is one value, put it in double quotes.");
  }
  const ordered = !operator.endsWith("=") || /^[<>]/.test(operator);
  const base = { source, field: quotedField ?? bareField.trim(), operator: operator as Condition["operator"], text };
  if (isNumeral(text) && (ordered || !(quoted || CODE.test(text)))) return { ...base, kind: "number", value: +text };
  if (!ordered) return { ...base, kind: "text", value: Number.NaN };
  const value = instantOf(text);
  if (Number.isNaN(value))
    throw malformed(`After ${operator} comes a number such as 0.5, or a date such as 2025-01-31.`);
  return { ...base, kind: "date", value };
}

/** An option that is one text or several, as a list. */
export function textsOf(option: string, given: unknown): string[] {
  const texts = given === undefined ? [] : [given].flat();
  if (texts.every((text) => typeof text === "string" && text.trim() !== "")) return texts as string[];
  throw invalidOption({ option }, "be a text that is not empty, or an array of them", given);
}

/** Parses the option `where`. */
export const parseWhere = (where: unknown): Condition[] => textsOf("where", where).map(parseCondition);
