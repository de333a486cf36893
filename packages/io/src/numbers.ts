/** A decimal mark. */
export type Mark = "." | ",";

/** A number as somebody wrote it. */
export interface Written {
  /** If `doubt` is set, the smaller reading: that of `doubt` as the decimal mark. */
  value: number;
  /** The decimal mark that this spelling proves: `1,5` and `1.234.567` both prove a comma. */
  proves?: Mark;
  /** The one separator of a spelling such as `1,234`, which proves nothing. */
  doubt?: Mark;
  /** A percent or currency sign, or "". */
  unit: string;
}

const POWERS = Array.from({ length: 16 }, (_, k) => Number(`1e${k}`));

/**
 * The common case, quickly: a sign, digits, and the decimal mark whose character code is `mark`. NaN for the rest.
 *
 * @see Clinger (1990), "How to read floating point numbers accurately": a quotient of exact doubles rounds correctly.
 */
export function readPlain(text: string, mark: number): number {
  const negative = text.charCodeAt(0) === 45;
  let whole = 0;
  let digits = 0;
  let point = -1;
  let exponent = false;
  for (let i = negative ? 1 : 0; i < text.length && !exponent; i++) {
    const code = text.charCodeAt(i);
    if (code >= 48 && code <= 57) {
      whole = whole * 10 + (code - 48);
      digits++;
    } else if (code === mark && point < 0) point = digits;
    else if ((code | 32) === 101) exponent = true;
    else return Number.NaN;
  }
  if (digits === 0) return Number.NaN;
  if (exponent || digits > 15) return Number(mark === 44 ? text.replace(",", ".") : text);
  const value = point < 0 ? whole : whole / POWERS[digits - point];
  return negative ? -value : value;
}

/** The next most common case: `text` without its thousands separators, if they stand where `mark` allows them. */
export function ungroup(text: string, mark: Mark): string {
  if (mark === ".") return /^-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/.test(text) ? text.replaceAll(",", "") : text;
  return /^-?[1-9]\d{0,2}(\.\d{3})+(,\d+)?$/.test(text) ? text.replaceAll(".", "") : text;
}

/** Whether text is spelled like `1.234` or `12,345`: three decimals, or else thousands. */
export const isDoubtful = (text: string): boolean => /^-?[1-9]\d{0,2}[.,]\d{3}$/.test(text);

const MONEY = String.raw`[A-Z]{0,2}\p{Sc}|USD|EUR|GBP|JPY|CNY|CHF|CAD|AUD|INR|SEK|NOK|DKK|PLN|kr\.?|zł|Kč`;
const DRESSED = new RegExp(
  String.raw`^([-+]?) ?(?:(${MONEY}|%) *)?([-+(]?) ?([\d.,](?:[\d.,' ]*[\d.,])?)([eE][-+]?\d+)?(\)?) *(${MONEY}|%)?(-?)$`,
  "u",
);
/** The accounting formats of spreadsheets show 0 as a dash beside the currency. */
const NIL = new RegExp(`^(?:(${MONEY}) *-|- *(${MONEY}))$`, "u");
// Groups of three, or the Indian 12,34,567.
const GROUPED = String.raw`[1-9]\d{0,2}(?:S\d{3})+|[1-9]\d?(?:S\d\d)+S\d{3}`;
const WITH_POINT = new RegExp(String.raw`^(?:\d*|${GROUPED.replaceAll("S", "[,' ]")})(?:\.\d*)?$`);
const WITH_COMMA = /^(?:\d*|[1-9]\d{0,2}(?:[.' ]\d{3})+)(?:,\d+)?$/;
const LONGEST_NUMBER = 400;

/** Other scripts' forms of the same characters, and the text guards of spreadsheets (`'12`, `="12"`). */
function toAscii(text: string): string {
  const bare = text.replace(/^'|^="(.*)"$/, "$1");
  if (!/[^ -~]/.test(bare)) return bare;
  return bare
    .replace(/[\uff01-\uff5e\u00a0\u2007\u2009\u202f]/g, (wide) => wide.normalize("NFKC"))
    .replace(/[\u0660-\u0669\u06f0-\u06f9]/g, (digit) => String(digit.charCodeAt(0) % 16))
    .replace(/[\u2010-\u2014\u2212]/g, "-")
    .replaceAll("\u2019", "'")
    .replaceAll("\u066b", ".");
}

/** What a cell's text could be as a number: nothing, one value, or two if it is written like `1.234`. */
export function readings(text: string): number[] {
  const written = readWritten(text);
  return written ? [written.value, ...(written.doubt ? [1000 * written.value] : [])] : [];
}

/** Whether `total` is `sum`, but for the rounding of the values that were written. */
export const isRoundedSum = (total: number, sum: number): boolean => Math.abs(total - sum) <= 0.002 * Math.abs(sum);

/** Reads trimmed text that may have separators, a unit, or an accountant's sign. Undefined if it is not a number. */
export function readWritten(text: string): Written | undefined {
  if (text.length > LONGEST_NUMBER) return undefined;
  const ascii = toAscii(text);
  const bracketed = ascii.startsWith("(") && ascii.endsWith(")");
  const parts = DRESSED.exec(bracketed ? ascii.slice(1, -1).trim() : ascii);
  if (!parts) {
    const nil = NIL.exec(ascii);
    return nil ? { value: 0, unit: nil[1] ?? nil[2] } : undefined;
  }
  const [, first, before = "", second, digits, exponent = "", closing, after = "", last] = parts;
  const sign = (bracketed ? "-" : "") + first + second + last;
  if (sign.length > 1 || (second === "(") !== (closing === ")") || (before && after)) return undefined;
  const [point, comma] = [WITH_POINT.test(digits), WITH_COMMA.test(digits)];
  if (!point && !comma) return undefined;

  const separator = /[.,]/.exec(digits)?.[0] as Mark | undefined;
  // Those who put these signs first write a decimal point, and nobody groups digits before an exponent.
  const settled = exponent ? separator : /^[$£¥₹]$/.test(before) && separator === "," ? "." : undefined;
  const mark = point && comma ? (settled ?? separator) : point ? "." : ",";
  const size = Number(
    (mark === "," ? digits.replace(/[.' ]/g, "").replace(",", ".") : digits.replace(/[,' ]/g, "")) + exponent,
  );
  if (Number.isNaN(size)) return undefined;
  const doubtful = point && comma && !settled;
  return {
    value: sign === "" || sign === "+" ? size : -size,
    proves: doubtful ? undefined : mark,
    doubt: doubtful ? mark : undefined,
    unit: before || after,
  };
}
