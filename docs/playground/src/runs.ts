// The coverage page's finished runs, side by side.

import { h, type VNode, type VNodeChild } from "vue";
import type { Run } from "./requests.js";

const MOST_RUNS = 12;

/** `run` first, and then those of `earlier` that it does not repeat. */
export function withRun(run: Run, earlier: readonly Run[]): Run[] {
  const has = ({ method }: Run["methods"][number]): boolean => run.methods.some((own) => own.method === method);
  const others = earlier.filter(({ about, methods }) => about !== run.about || !methods.every(has));
  return [run, ...others].slice(0, MOST_RUNS);
}

/** The runs in what a storage held. */
export function runsIn(kept: unknown): Run[] {
  const isText = (value: unknown): boolean => typeof value === "string";
  const isCell = (cell: Run["methods"][number]): boolean => [cell?.method, cell?.coverage, cell?.width].every(isText);
  const isRun = (run: Run): boolean => isText(run?.about) && Array.isArray(run.methods) && run.methods.every(isCell);
  return Array.isArray(kept) ? kept.filter(isRun) : [];
}

/** A column for each method. It scrolls sideways, by keyboard too, if it must. */
export function runsTable(runs: readonly Run[]): VNodeChild {
  const methods = [...new Set(runs.flatMap((run) => run.methods.map(({ method }) => method)))];
  const bodyOf = (run: Run): VNode => {
    const cells = methods.map((name) => {
      const cell = run.methods.find(({ method }) => method === name);
      return h("td", cell ? [h("strong", cell.coverage), " ", h("span", cell.width)] : []);
    });
    return h("tbody", [h("tr", h("th", { scope: "rowgroup", colspan: methods.length }, run.about)), h("tr", cells)]);
  };
  const head = methods.map((method) => h("th", { scope: "col" }, method));
  return (
    runs.length > 0 &&
    h("div", { class: "runs", tabindex: 0, role: "region", "aria-label": "Runs" }, [
      h("table", [
        h("caption", "Coverage and median width in each run, the latest first"),
        h("thead", h("tr", head)),
        ...runs.map(bodyOf),
      ]),
    ])
  );
}
