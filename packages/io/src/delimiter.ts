import { RedealError, show } from "@redeal/core";
import Papa from "papaparse";
import { commonest, fold, kindOf } from "./cells.js";
import { NO_DELIMITER, type Settings } from "./options.js";
import { DECIMAL } from "./remedies.js";

const SAMPLE_LINES = 200;
const SAMPLE_LENGTH = 1_000_000;

/** What Papa Parse returns for one block of text. */
export interface Parsed {
  rows: string[][];
  /** The index of the first row with a misplaced or unclosed quote. */
  badQuote: number | undefined;
  /** The unfinished last row. */
  rest: string;
}

/** The cells of a line that spaces divide. The space in "# name" does not count. */
function spacedCells(parts: string[]): string[] {
  const cells = parts.filter(Boolean);
  return cells[0] === "#" && cells.length > 1 ? [`# ${cells[1]}`, ...cells.slice(2)] : cells;
}

/** Splits text whose lines end in "\n". Unless `final`, the last row is returned unparsed. */
export function splitRows(text: string, delimiter: string, final: boolean, quotes = true): Parsed {
  // Papa Parse sees a quote only straight after the delimiter.
  const padded = (_: string, before: string): string => (before === delimiter || before < " " ? `${before}"` : _);
  let input = quotes && text.includes(' "') ? text.replace(/(^|[^ ]) +"(?!")/g, padded) : text;
  // It also reads an empty line and a quoted empty cell alike. In one column, only the second is a missing value.
  if (quotes && delimiter === NO_DELIMITER) input = input.replace(/^""(?=\n)/gm, '""""""');
  const config = { delimiter, newline: "\n", fastMode: quotes ? undefined : true } as const;
  const { data, errors, meta } = new Papa.Parser(config).parse(input, 0, !final);
  const rows: string[][] = delimiter === " " ? data.map(spacedCells) : data;
  const badQuote: number | undefined = errors[0]?.row;
  return { rows, badQuote, rest: final ? "" : input.slice(meta.cursor) };
}

const isValue = (text: string): boolean => kindOf(text) !== "word";
const isNumber = (text: string): boolean => kindOf(text) === "number";

/** How well a delimiter explains the lines: by the names asked for, then by even rows, then by numbers. */
function score(sample: string, delimiter: string, wanted: Set<string>, quotes?: boolean): number {
  const rows = splitRows(sample, delimiter, true, quotes).rows.filter((row) => row.join("").trim() !== "");
  const widths = rows.map((row) => row.length);
  const width = commonest(widths.filter((length) => length > 1));
  const even = rows.filter((row) => row.length === width);
  // A comma in a title or two does not make columns, but under many titles a short table still has numbers in it.
  const alone = rows.filter((row) => row.length === 1 && isNumber(row[0])).length;
  if (even.length === 0 || alone > even.length) return 0;
  const cells = even.slice(-20).flatMap((row) => row.slice(0, 50));
  const numbers = cells.filter(isNumber).length / cells.length;
  if (2 * even.length < rows.length && numbers === 0) return 0;
  const named = even.slice(0, 5).some((row) => row.some((cell) => wanted.has(fold(cell))));
  return delimiter === " " && numbers === 0 ? 0 : 2 * Number(named) + even.length / rows.length + numbers / 2;
}

/** Whether a comma or space that stands in every line is part of the numbers in a single column: `1,5` or `1 234`. */
function isInsideNumbers(lines: string[], delimiter: string, settings: Settings): boolean {
  const start = lines.findIndex(isNumber);
  const body = lines.slice(start);
  if (start < 0 || body.filter(isValue).length < 0.75 * body.length) return false;
  const parts = body.filter(isNumber).map((line) => line.split(delimiter));
  if (!parts.flat().every(isValue)) return true;
  const width = commonest(parts.map(({ length }) => length));
  const even = parts.every(({ length }) => length === width);
  if (start > 0) return lines[start - 1].split(delimiter).length === 1 || (delimiter === " " && !even);
  if (!even || (delimiter === "," && settings.decimal === ",")) return true;
  if (settings.columns.length + Number(settings.rest) > 1) return false;
  if (settings.columns.some(({ name }) => parts[0].map(fold).includes(fold(name)))) return false;
  const name = delimiter === "," ? "comma" : "space";
  throw new RedealError("AMBIGUOUS_DELIMITER", [
    `The ${name} in ${show(lines[0])} could be part of one number, or stand between columns. `,
    ["Pass ", { option: "delimiter", value: "none" }, " for one number a line, "],
    ["or ", { option: "delimiter", value: name }, " for columns."],
  ]);
}

/** The delimiter of the table that begins with `text`. */
export function findDelimiter(text: string, settings: Settings): string {
  const lines = text
    .slice(0, SAMPLE_LENGTH)
    .split("\n", SAMPLE_LINES)
    .filter((line) => line.trim() !== "" && !/^(# |```)/.test(line));
  const sample = lines.join("\n");
  const wanted = new Set(settings.columns.map(({ name }) => fold(name)));
  let [best, highest] = [NO_DELIMITER, 0];
  for (const delimiter of ["\t", ";", "|", ",", " "]) {
    // Spaces also stand inside labels and after commas, so they divide columns only where nothing else does.
    if (!sample.includes(delimiter) || (delimiter === " " && highest > 0)) continue;
    const fit = score(sample, delimiter, wanted, settings.quotes);
    if (fit > highest) [best, highest] = [delimiter, fit];
  }
  // The name asked for is a whole line, and not a cell: there is one column.
  if (highest < 2 && lines.some((line) => wanted.has(fold(line)))) return NO_DELIMITER;
  const trimmed = lines.filter((line, i) => i === 0 || line[0] !== "#").map((line) => line.trim());
  return (best === "," || best === " ") && isInsideNumbers(trimmed, best, settings) ? NO_DELIMITER : best;
}

/** The values of a file that is one line of numbers, or undefined if it is not that. */
export function splitList(text: string, settings: Settings): string[] | undefined {
  const line = text.trim().replace(/[,;]$/, "");
  if (line.includes("\n") || settings.header !== undefined) return undefined;
  const commas = settings.decimal !== "," && !/\d\s+[-+.\d]/.test(line);
  const delimiter = settings.delimiter ?? /[;\t|]/.exec(line)?.[0] ?? (commas ? "," : " ");
  const values = line.split(delimiter === " " ? /,?\s+/ : delimiter);
  const first = values.slice(0, 100);
  if (2 * first.filter((value) => /number|truth/.test(kindOf(value))).length <= first.length) return undefined;
  const mixed = delimiter === "," && !settings.delimiter && /\d,\d/.test(line) && line.includes(", ");
  if (!mixed) return values;
  if (settings.decimal) return line.split(", ");
  throw new RedealError("AMBIGUOUS_DELIMITER", [
    `Some commas in ${show(line)} have a space after them and some do not. `,
    ["Pass ", { option: "delimiter", value: "comma" }, " if they all stand between numbers, "],
    ["or ", DECIMAL, " if some are inside numbers."],
  ]);
}
