// The values of typed formats as cells. None loses a digit, so ids that differ in the file differ here.
import { textOf } from "./cells.js";

/** A whole number: as text, if a double cannot hold it. */
export function wholeCell(value: bigint): number | string {
  const number = Number(value);
  return Number.isSafeInteger(number) ? number : String(value);
}

/** The digits after the point of `part` / 10^`digits`, with the point, and without trailing zeros. */
const fraction = (part: bigint, digits: number): string =>
  `.${String(part).padStart(digits, "0")}`.replace(/\.?0*$/, "");

/** The decimal `unscaled` / 10^`scale`: as text, if a double cannot hold it. */
export function decimalCell(unscaled: bigint, scale: number): number | string {
  if (scale <= 0) return wholeCell(unscaled * 10n ** BigInt(-scale));
  const [size, one] = [unscaled < 0n ? -unscaled : unscaled, 10n ** BigInt(scale)];
  const text = `${unscaled < 0n ? "-" : ""}${size / one}${fraction(size % one, scale)}`;
  return text.length <= 15 ? Number(text) : text;
}

/** The instant `ticks` / 10^`digits` seconds after 1970 began, in ISO 8601. At midnight it is the date alone. */
export function instantCell(ticks: bigint, digits: number): string {
  const one = 10n ** BigInt(digits);
  const part = ((ticks % one) + one) % one;
  // Databases write "infinity" as a count that is no date.
  const iso: string | null = new Date(Number((ticks - part) / one) * 1000).toJSON();
  return iso === null ? `${ticks} ticks` : `${iso.slice(0, -5)}${fraction(part, digits)}`.replace(/T00:00:00$/, "");
}

const DECODER = new TextDecoder();

/** Bytes as the text that they spell, since some writers do not mark text as such. Other bytes are given in hex. */
export function bytesCell(bytes: Uint8Array): string {
  const text = DECODER.decode(bytes);
  const spelt = !/[\p{Cc}\ufffd]/u.test(text) && Buffer.from(textOf(text).normalize()).equals(bytes);
  return spelt ? text : `0x${Buffer.from(bytes).toString("hex")}`;
}

/** A stored value whose type needs no schema to be understood. */
export function plainCell(value: unknown): unknown {
  if (typeof value === "bigint") return wholeCell(value);
  return value instanceof Uint8Array ? bytesCell(value) : value;
}
