import { alignPoints } from "../digits.js";
import type { Column, Forest, Table } from "../document.js";
import { layOutForest } from "../scales.js";
import { columnsOf, largest, plain, wrap } from "../text.js";
import { drawAxis, drawBar } from "./drawing.js";
import type { Paint } from "./paint.js";

const GAP = 2;
const [NARROWEST_BARS, WIDEST_BARS] = [15, 49];
/** Names are wrapped to make room for the other columns, but no tighter than this. */
const NARROWEST_NAMES = 16;

/** A column ready to print: its title and then its cells. */
interface Strip {
  readonly texts: readonly string[];
  readonly width: number;
  readonly numeric?: boolean;
  readonly optional?: boolean;
  /** Which rows stand out. */
  readonly marked?: readonly boolean[];
}

function stripOf({ title, cells, numeric, optional, prose }: Column, room: number): Strip {
  const texts = [title, ...(numeric ? alignPoints(cells) : cells)].map(plain);
  return { texts, width: Math.min(room, largest(texts.map(columnsOf))), numeric, optional: optional || prose };
}

function barsOf(forest: Forest, room: number): Strip {
  const width = Math.min(room, WIDEST_BARS);
  const { domain, bars, reference, logarithmic } = layOutForest(forest);
  const title = drawAxis(domain, width, logarithmic);
  const texts = [title, ...bars.map((bar) => drawBar(bar, domain, width, reference))];
  return { texts, width, marked: [false, ...bars.map(({ marked }) => marked)] };
}

const widthOf = (strips: readonly Strip[]): number => strips.reduce((sum, { width }) => sum + GAP + width, -GAP);

function print(strips: readonly Strip[], paint: Paint): string[] {
  return strips[0].texts.flatMap((_, row) => {
    const cells = strips.map(({ texts, width }) => wrap(texts[row], width));
    return Array.from({ length: largest(cells.map((lines) => lines.length)) }, (_, line) => {
      const parts = strips.map(({ width, numeric, marked }, i) => {
        const text = cells[i][line] ?? "";
        const padding = " ".repeat(Math.max(0, width - columnsOf(text)));
        if (numeric) return padding + text;
        return marked?.[row] ? paint.accent(text.trimEnd()) : text + padding;
      });
      const text = parts.join(" ".repeat(GAP)).trimEnd();
      return row === 0 ? paint.dim(text) : text;
    });
  });
}

/**
 * A table in `width` columns. To fit, it drops optional columns, then wraps long names, and then continues in further
 * tables below. No name or number is ever cut short.
 */
export function drawTable({ columns, forest }: Table, width: number, paint: Paint): string[] {
  const longest = stripOf(columns[0], Math.floor(width * 0.4));
  const others = columns.slice(1).map((column) => stripOf(column, width - GAP - longest.width));
  const reserved = forest ? GAP + NARROWEST_BARS : 0;
  const roomy = widthOf([longest, ...others]) + 2 * reserved <= width;
  const kept = others.filter(({ optional }) => roomy || !optional);
  const left = width - widthOf(kept) - GAP;
  const fitting = [left - reserved, left].find((room) => room >= Math.max(NARROWEST_NAMES, longest.width * 0.6));
  const names = stripOf(columns[0], fitting ?? longest.width);

  const panels: Strip[][] = [[names]];
  const room = (): number => width - widthOf(panels[panels.length - 1]) - GAP;
  for (const strip of kept) {
    if (strip.width > room()) panels.push([names]);
    panels[panels.length - 1].push(strip);
  }
  if (forest) {
    if (room() < NARROWEST_BARS) panels.push([names]);
    panels[panels.length - 1].push(barsOf(forest, room()));
  }
  return panels.flatMap((strips, i) => [...(i > 0 ? [""] : []), ...print(strips, paint)]);
}
