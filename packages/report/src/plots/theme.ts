import * as Plot from "@observablehq/plot";
import { labelsOf } from "../labels.js";
import type { Domain } from "../scales.js";
import { columnsOf, largest, shorten, wrap } from "../text.js";
import { logTicksOf, ticksOf } from "../ticks.js";

export const FONT = "system-ui, -apple-system, Segoe UI, Helvetica, Arial, sans-serif";
/** The size of a label and the height of a line of them, in pixels. */
export const [SIZE, LINE] = [12, 15];

export const COLORS = {
  paper: "#ffffff",
  ink: "#1f2328",
  muted: "#59636e",
  stripe: "#f6f8fa",
  grid: "#e4e8ec",
  accent: "#0b62b5",
  soft: "#a5c8ea",
  faint: "#e0edf9",
  quiet: "#858f99",
  alarm: "#cc4b00",
} as const;

/** What a page shows in place of each of those in dark mode. */
export const DARK: Readonly<Record<keyof typeof COLORS, string>> = {
  paper: "#14181e",
  ink: "#e6edf3",
  muted: "#a3adb8",
  stripe: "#1c222a",
  grid: "#303843",
  accent: "#6cb6ff",
  soft: "#3a6694",
  faint: "#1b2f47",
  quiet: "#7d8792",
  alarm: "#ff9a57",
};

/** Colours that stay apart under colour blindness, after Okabe & Ito (2008). */
export const SERIES = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#1f2328", "#858f99"];

/** A plot in a figure, laid out for a width. */
export interface Panel {
  readonly name?: string;
  plot(width: number): Plot.PlotOptions & { height: number };
}

/** What a figure's kind contributes to its picture. */
export interface Drawing {
  /** Each meaning and its colour. */
  readonly legend: readonly (readonly [string, string])[];
  readonly panels: readonly Panel[];
  /** What to add to the caption. */
  readonly remark?: string;
}

/** An upper estimate of a label's width in pixels. An SVG cannot measure text, and the reader's font is unknown. */
export function pixelsOf(text: string): number {
  const matches = (pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  const ems = 0.63 * columnsOf(text) + 0.12 * matches(/\p{Lu}/gu) + 0.35 * matches(/[mwMW%@&#<>=+—…∞жмшщюфы]/g);
  return SIZE * (ems - 0.28 * matches(/[ijlft.,:;'[\]() ]/g));
}

/** Labels as lines of at most `width` pixels, and about `most` of them. No two look alike. */
export function fitAll(names: readonly string[], width: number, most = 2): string[][] {
  const cut = (name: string): string =>
    shorten(name, most > 1 ? 0.9 * most * width : width - pixelsOf(" (10)"), pixelsOf);
  return labelsOf(names, cut).map((label) => wrap(label, width, pixelsOf));
}

/** A label as lines of at most `width` pixels, and about `most` of them. */
export function fit(text: string, width: number, most = 2): string[] {
  return fitAll([text], width, most)[0];
}

/** A horizontal axis for a plot `width` pixels wide, and the margin that its outer labels need. */
export function axisAcross(
  domain: Domain,
  width: number,
  logarithmic = false,
): { scale: Plot.ScaleOptions; margin: number } {
  const ticks = (logarithmic ? logTicksOf : ticksOf)(domain, (0.8 * width) / (0.66 * SIZE));
  const margin = Math.max(8, largest([...ticks.values()].map(pixelsOf)) / 2);
  return { scale: scaleOf(domain, ticks), margin };
}

/** A vertical axis, and the margin that its labels need. */
export function axisUp(domain: Domain, unit = ""): { scale: Plot.ScaleOptions; margin: number } {
  const ticks = new Map([...ticksOf(domain, Infinity, 7)].map(([value, label]) => [value, label + unit]));
  return { scale: scaleOf(domain, ticks), margin: largest([...ticks.values()].map(pixelsOf)) + 12 };
}

function scaleOf(domain: Domain, ticks: ReadonlyMap<number, string>): Plot.ScaleOptions {
  const tickFormat = (value: number): string => ticks.get(value) ?? "";
  return { type: "linear", domain, ticks: [...ticks.keys()], tickFormat, label: null };
}

/** Faint lines at the ticks of an axis. */
export function grid(direction: "x" | "y", { ticks }: Plot.ScaleOptions): Plot.Markish {
  return (direction === "x" ? Plot.ruleX : Plot.ruleY)(ticks as number[], { stroke: COLORS.grid });
}

/** The nearest value that is on an axis. */
export const clamp = ([low, high]: Domain, value: number): number => Math.min(high, Math.max(low, value));
