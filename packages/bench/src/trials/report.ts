/** Measurements as text, for the terminal and for the docs. */
import { readFileSync, writeFileSync } from "node:fs";
import type { Half } from "./cell.js";
import { METHODS, type Measurement } from "./measure.js";
import {
  hasStandard,
  LEAST_COVERAGE,
  MOST_WIDTH,
  type Summary,
  summarize,
  type WidthSummary,
  widthRatio,
} from "./summary.js";

const PAGE = new URL("../../../../docs/guide/trial-set.md", import.meta.url);
const TITLES: Readonly<Record<Half, string>> = { held: "Held half", tune: "Tuning half", classic: "Classic cells" };

type Grid = readonly (readonly string[])[];

function fixed(value: number | undefined, digits: number): string {
  if (value === undefined || Number.isNaN(value)) return "-";
  return value === Infinity ? "open" : value.toFixed(digits);
}

const percent = (share = Number.NaN): string => fixed(100 * share, 1);

function notes(m: Measurement): string {
  const found = [
    m.scores.default.coverage < LEAST_COVERAGE && "LOW",
    hasStandard(m) && widthRatio(m, "default", "medianWidth") > MOST_WIDTH && "WIDE",
    m.refusals > m.trials / 2 && `REFUSED (${m.refusal})`,
    m.hard && "hard",
    m.conservative && "conservative",
  ];
  return found.filter(Boolean).join(" ");
}

/** A heading, a width in the terminal (negative to align left), and the text. */
type Column = readonly [heading: string, width: number, text: (m: Measurement) => string];

const columns = (rivals: boolean): Column[] => [
  ["cell", -38, (m) => m.id],
  ["covers", 6, (m) => percent(m.scores.default.coverage)],
  ["below", 5, (m) => percent(m.scores.default.below)],
  ["above", 5, (m) => percent(m.scores.default.above)],
  ["refused", 7, (m) => String(m.refusals)],
  ["textbook", 8, (m) => percent(m.scores.textbook?.coverage)],
  ["width", 6, (m) => fixed(widthRatio(m, "default", "medianWidth"), 2)],
  ["width90", 7, (m) => fixed(widthRatio(m, "default", "width90"), 2)],
  ...METHODS.slice(2, rivals ? undefined : 2).map(
    (name): Column => [name, Math.max(5, name.length), (m) => percent(m.scores[name]?.coverage)],
  ),
  ["method", -20, (m) => m.method ?? "-"],
  ["warned", 6, (m) => percent(m.warned)],
  ["ms", 6, (m) => fixed(m.milliseconds, 1)],
  ["notes", 0, notes],
];

const pad = (text: string, width: number): string => (width < 0 ? text.padEnd(-width) : text.padStart(width));

/** A cell's line, or without a cell the headings. */
export function line(rivals: boolean, m?: Measurement): string {
  const texts = columns(rivals).map(([heading, width, text]) => pad(m ? text(m) : heading, width));
  return texts.join(" ").trimEnd();
}

const width = ({ mean, leftOut }: WidthSummary): string =>
  fixed(mean, 2) + (leftOut > 0 ? ` (${leftOut} left out)` : "");

const FIGURES: readonly (readonly [string, (summary: Summary) => string | number])[] = [
  ["Cells", (s) => s.cells],
  ["Mean miss from 95%, points", (s) => fixed(s.miss, 2)],
  ["The same, without hard and conservative cells", (s) => fixed(s.plainMiss, 2)],
  ["Cells under 91%, hard ones aside", (s) => s.short],
  ["Lowest coverage, hard cells aside", (s) => percent(s.lowest)],
  ["Hard cells under 91%", (s) => s.hardShort],
  ["Cells where the textbook covers 93%", (s) => s.compared],
  ["Median width over the textbook's, geometric mean", (s) => width(s.median)],
  ["The same, in the worst cell", (s) => fixed(s.widest, 2)],
  ["Cells over 1.35", (s) => s.tooWide],
  ["90th-percentile width, geometric mean", (s) => width(s.ninetieth)],
];

function summaries(all: readonly Measurement[]): Grid[] {
  return Object.entries(TITLES).flatMap(([half, title]) => {
    const cells = all.filter((m) => m.half === half);
    const methods = METHODS.filter((name) => cells.some((m) => m.scores[name]));
    const found = methods.map((name) => summarize(cells, name));
    const body = FIGURES.map(([label, figure]) => [label, ...found.map((summary) => String(figure(summary)))]);
    return cells.length > 0 ? [[[title, ...methods], ...body]] : [];
  });
}

export function summaryText(all: readonly Measurement[]): string {
  const row = (texts: readonly string[]): string => texts.map((text, i) => pad(text, i === 0 ? -50 : 19)).join("");
  return summaries(all)
    .map((grid) => grid.map(row).join("\n"))
    .join("\n\n");
}

function markdown([head, ...body]: Grid): string {
  return [head, head.map(() => "---"), ...body].map((row) => `| ${row.join(" | ")} |`).join("\n");
}

export function writePage(all: readonly Measurement[], command: string, rivals: boolean): void {
  // Times would change the page on every run.
  const shown = columns(rivals).filter(([heading]) => heading !== "ms");
  const cells = all.map((m) => [m.half, ...shown.map(([, , text]) => text(m))]);
  const marked = (["hard", "conservative"] as const).flatMap((mark) =>
    all.filter((m) => m[mark]).map((m) => [m.id, mark, percent(m.scores.default.coverage), m[mark] ?? ""]),
  );
  const text = [
    `From \`${command}\`.`,
    ...summaries(all).map(markdown),
    markdown([["Marked cell", "Mark", "Covers", "Why"], ...marked]),
    `<details>\n<summary>All ${all.length} cells</summary>`,
    markdown([["half", ...shown.map(([heading]) => heading)], ...cells]),
    "</details>",
  ].join("\n\n");
  const page = readFileSync(PAGE, "utf8");
  writeFileSync(
    PAGE,
    page.replace(/(?<=<!-- trials -->\n)[\s\S]*?(?=<!-- end -->)/, () => `\n${text}\n\n`),
  );
}
