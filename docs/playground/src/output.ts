// The parts that both pages show results with.

import { h, type VNode, type VNodeChild } from "vue";
import type { Job } from "./job.js";
import type { Report } from "./requests.js";

/** A number to about a thousandth of `scale`, so that a large offset does not hide its differences. */
export function figure(value: number, scale = Math.abs(value)): VNode {
  const more = Math.floor(Math.log10(Math.abs(value))) - Math.floor(Math.log10(scale));
  const digits = Number.isFinite(more) ? Math.min(15, Math.max(3, 3 + more)) : 6;
  const rounded = value.toPrecision(digits);
  // Trailing zeros stay, so that a column lines up; an exponent stays only where it saves space.
  const shown = rounded.includes("e") || value === 0 ? String(Number(rounded)) : rounded;
  const text = Number.isNaN(value) ? "none" : shown.replace("Infinity", "∞");
  return h("data", { value: String(value), title: String(value) }, text);
}

/** A table whose first column names the rows. It scrolls sideways, by keyboard too, if it must. */
export function table(caption: string, titles: readonly string[], rows: readonly (readonly VNodeChild[])[]): VNode {
  const head = titles.map((title) => h("th", { scope: "col" }, title));
  const body = rows.map(([name, ...cells]) =>
    h("tr", [h("th", { scope: "row" }, [name]), ...cells.map((cell) => h("td", [cell]))]),
  );
  return h("div", { class: "scroll", tabindex: 0, role: "region", "aria-label": "Results" }, [
    h("table", [h("caption", caption), h("thead", h("tr", head)), h("tbody", body)]),
  ]);
}

export function notesOf(notes: readonly string[]): VNodeChild {
  const items = notes.map((note) => h("li", note));
  return items.length > 0 && h("ul", { class: "notes" }, items);
}

const STATES = { waiting: "Working…", running: "Working…", stopped: "Stopped.", finished: "Done." };

/** The state of a job, its error if it has one, and `results`, which are dimmed while they are out of date. */
export function outputOf({ report, state, stop, restart }: Job<Report>, results: VNodeChild[]): VNode {
  const stale = state.value === "waiting";
  const busy = stale || state.value === "running";
  const { error, progress } = report.value;
  return h("section", { class: "output", "data-state": state.value }, [
    h("div", { class: "status" }, [
      h("span", { role: "status" }, error && !stale ? "No result." : STATES[state.value]),
      busy && h("progress", { "aria-label": "Progress", ...(!stale && progress !== undefined && { value: progress }) }),
      h("button", { type: "button", onClick: busy ? stop : restart }, busy ? "Stop" : "Run again"),
    ]),
    h("div", { class: { stale } }, [h("p", { class: "error", role: "alert" }, error), ...results]),
  ]);
}
