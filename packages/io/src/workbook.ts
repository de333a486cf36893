// The cells of an xlsx workbook. See ECMA-376, part 1, §18.

import { RedealError } from "@redeal/core";
import type { Parser } from "saxen";
import { Duration } from "./cells.js";
import { checkLimit, LIMITS } from "./options.js";
import { instantCell } from "./stored.js";

/** A row and a column, from 0. */
export type Place = readonly [row: number, column: number];

/** What a sheet holds. A chart sheet has no rows. */
export interface Cells {
  /** Empty rows and cells are holes. */
  readonly rows: (unknown[] | undefined)[];
  readonly width: number;
  /** The first and last cell of each merged range. */
  readonly merged: (readonly Place[])[];
}

/** A sheet, which is parsed only if it is read. */
export interface Sheet {
  readonly name: string;
  read(): Cells;
}

type Attributes = Record<string, string>;
/** Walks a part. `close` is given the text of the values and strings since it last returned true. */
type Walk = (
  part: string,
  open: (tag: string, attributes: () => Attributes) => void,
  close?: (tag: string, text: string) => boolean,
) => void;
type Style = "number" | "date" | "clock" | "elapsed";

const ENTITIES: Attributes = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };

const unescaped = (text: string): string =>
  text.replace(/&(?:#(x?[\da-fA-F]+)|(amp|lt|gt|quot|apos));|_(x[\da-fA-F]{4})_/g, (_, code, name, excel) =>
    name ? ENTITIES[name] : String.fromCodePoint(Number(`0${code ?? excel}`)),
  );

function walker(parts: Record<string, Uint8Array>, Xml: typeof Parser): Walk {
  const local = (name: string): string => name.slice(name.indexOf(":") + 1);
  return (part, open, close) => {
    if (!parts[part]) return;
    const parser = new Xml();
    // Formulas, and the phonetic guides of Japanese text, are not part of the value.
    let [text, inValue, inGuide] = ["", false, false];
    parser.on("openTag", (name, attributes) => {
      const tag = local(name);
      inGuide ||= tag === "rPh";
      inValue = !inGuide && (tag === "v" || tag === "t");
      open(tag, attributes);
    });
    parser.on("text", (more) => {
      if (inValue) text += unescaped(more);
    });
    parser.on("cdata", (more) => {
      if (inValue) text += more;
    });
    parser.on("closeTag", (name) => {
      const tag = local(name);
      inValue = false;
      inGuide &&= tag !== "rPh";
      if (close?.(tag, text)) text = "";
    });
    parser.parse(new TextDecoder().decode(parts[part]));
  };
}

/** The attributes of each element of a part that is named `wanted`. */
function elements(walk: Walk, part: string, wanted: string): Attributes[] {
  const found: Attributes[] = [];
  walk(part, (tag, attributes) => tag === wanted && found.push(attributes()));
  return found;
}

/** What a number format shows: one that the workbook defines as `code`, or else a built-in one. */
function styleOf(id: number, code: string | undefined): Style {
  if (code === undefined) {
    if (id === 46) return "elapsed";
    if ([18, 19, 20, 21, 32, 33, 45, 47].includes(id)) return "clock";
    return (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 50 && id <= 58) ? "date" : "number";
  }
  const tokens = unescaped(code).replace(/"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]/gi, "");
  if (tokens.includes("[")) return "elapsed";
  if (/[0#?]/.test(tokens.replace(/s[.,]0+/gi, ""))) return "number";
  return /[yd]/i.test(tokens) ? "date" : /[hs]/i.test(tokens) ? "clock" : /m/i.test(tokens) ? "date" : "number";
}

function stylesIn(walk: Walk, part: string): Style[] {
  const codes = new Map<string, string>();
  const styles: Style[] = [];
  let list = "";
  walk(part, (tag, attributes) => {
    if (/^(numFmts|cellStyleXfs|cellXfs|dxfs)$/.test(tag)) list = tag;
    if (list === "numFmts" && tag === "numFmt") codes.set(attributes().numFmtId, attributes().formatCode);
    if (list !== "cellXfs" || tag !== "xf") return;
    const { numFmtId } = attributes();
    styles.push(styleOf(Number(numFmtId), codes.get(numFmtId)));
  });
  return styles;
}

/** A stored number. Times are counted in days, of which `epoch` had passed when 1970 began. */
function numberCell(text: string, style: Style, epoch: number): unknown {
  const value = Number(text);
  if (!Number.isFinite(value) || (style === "number" && /^-?\d{16,}$/.test(text))) return text;
  if (style === "number") return value;
  const duration = style === "elapsed" || (style === "clock" && value < 1);
  if (duration) return new Duration(Number((value * 86_400).toPrecision(14)));
  return instantCell(BigInt(Math.round((value - epoch) * 86_400_000)), 3);
}

function placeOf(address: string): Place {
  let [column, i] = [0, 0];
  for (; address.charCodeAt(i) > 64; i++) column = 26 * column + (address.charCodeAt(i) % 32);
  return [Number(address.slice(i)) - 1, column - 1];
}

function cellsIn(walk: Walk, part: string, cellOf: (text: string, attributes: Attributes) => unknown): Cells {
  const [rows, merged]: [Cells["rows"], Cells["merged"]] = [[], []];
  let [row, column, width] = [-1, -1, 0];
  let cell: Attributes = {};
  const open: Parameters<Walk>[1] = (tag, attributes) => {
    if (tag === "row") [row, column] = [Number(attributes().r ?? row + 2) - 1, -1];
    if (tag === "mergeCell") merged.push(attributes().ref.split(":").map(placeOf));
    if (tag !== "c") return;
    cell = attributes();
    [row, column] = cell.r ? placeOf(cell.r) : [row, column + 1];
  };
  walk(part, open, (tag, text) => {
    if (tag !== "c" || text === "") return false;
    const cells = rows[row] ?? [];
    cells[column] = cellOf(text, cell);
    rows[row] = cells;
    width = Math.max(width, column + 1);
    return true;
  });
  checkLimit(rows.length * width, LIMITS.sheetCells, "A sheet", "cells", "Clear stray cells, or save it as CSV.");
  return { rows, width, merged };
}

/** The sheets of a workbook, in the order of their tabs. */
export async function openWorkbook(bytes: Uint8Array): Promise<Sheet[]> {
  const [{ unzipSync }, { Parser }] = await Promise.all([import("fflate"), import("saxen")]);
  let size = 0;
  const filter = ({ name, originalSize }: { name: string; originalSize: number }): boolean => {
    if (!/^xl\/.*\.(xml|rels)$/.test(name)) return false;
    size += originalSize;
    checkLimit(size, LIMITS.workbookBytes, "The unpacked workbook", "bytes", "Save the sheet as CSV.");
    return true;
  };
  const walk = walker(unzipSync(bytes, { filter }), Parser);
  const tabs = elements(walk, "xl/workbook.xml", "sheet");
  if (tabs.length === 0) {
    throw new RedealError("INVALID_FILE", "This zip file is not an xlsx workbook. Unpack it, or save it as .xlsx.");
  }
  const links = elements(walk, "xl/_rels/workbook.xml.rels", "Relationship");
  const partOf = (link: Attributes | undefined, usual = ""): string =>
    link ? decodeURI(new URL(link.Target, "file:///xl/").pathname.slice(1)) : usual;
  const shared = (kind: string): string =>
    partOf(
      links.find(({ Type }) => Type.endsWith(`/${kind}`)),
      `xl/${kind}.xml`,
    );

  const styles = stylesIn(walk, shared("styles"));
  const strings: string[] = [];
  const keep = (tag: string, text: string): boolean => tag === "si" && strings.push(text) > 0;
  walk(shared("sharedStrings"), () => {}, keep);
  const epoch = /^(1|true)$/.test(elements(walk, "xl/workbook.xml", "workbookPr")[0]?.date1904) ? 24_107 : 25_569;
  const cellOf = (text: string, { t: type = "n", s: style = "0" }: Attributes): unknown => {
    if (type === "n") return numberCell(text, styles[Number(style)] ?? "number", epoch);
    if (type === "b") return text === "1" || text === "true";
    if (type === "d") return text.replace(/(T00:00:00)?(\.0+)?Z?$/, "");
    if (type !== "s") return text;
    if (strings[Number(text)] === undefined) throw new Error(`it lacks shared string ${text}`);
    return strings[Number(text)];
  };
  return tabs.map((tab) => {
    const id = Object.entries(tab).find(([key]) => key.endsWith(":id"))?.[1];
    const part = partOf(links.find(({ Id }) => Id === id));
    return { name: unescaped(tab.name), read: () => cellsIn(walk, part, cellOf) };
  });
}
