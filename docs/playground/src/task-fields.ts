// The controls that say what to do with the data.

import type { ColumnListing } from "@redeal/io/text";
import { h, type VNode } from "vue";
import { labelOf, TASKS } from "./choices.js";
import { choose } from "./choose.js";
import { box, input, menu, methodBoxes, pluginFields, row, runFields } from "./controls.js";
import { data as menus } from "./menus.data.js";
import type { Chosen, DataSettings } from "./requests.js";

type Change = (changes: Partial<DataSettings>) => void;

/** What the worker has found in the data. */
export interface Found {
  readonly listed: readonly ColumnListing[];
  readonly groups: readonly string[];
}

/** What to call the menu of each column that the statistic reads. */
function rolesOf({ statistic, task }: DataSettings): string[] {
  const own = Object.keys(menus.statistics[statistic].columns ?? {});
  const roles = own.length === 1 ? ["column"] : own;
  return task === "paired" ? ["baseline", "other"].flatMap((side) => roles.map((role) => `${side} ${role}`)) : roles;
}

function modelRows(settings: DataSettings, chosen: Chosen, names: readonly string[], change: Change): VNode[] {
  const { predictors, target, cluster } = chosen;
  const used = new Set(predictors);
  const boxes = names
    .filter((name) => name !== target && name !== cluster)
    .map((name) =>
      box(
        name,
        used.has(name),
        () => change({ predictors: names.filter((each) => used.has(each) !== (each === name)) }),
        {
          name: "predictors",
          disabled: used.size === 1 && used.has(name),
        },
      ),
    );
  const switches = (["standardize", "exponentiate"] as const).map((name) =>
    box(labelOf(name), settings[name], () => change({ [name]: !settings[name] }), { name }),
  );
  return [
    input("formula", settings.formula, (formula) => change({ formula }), { placeholder: "optional: log(y) ~ a * b" }),
    ...(settings.formula.trim() ? [] : [row("Predictors", [h("div", { class: "row many" }, boxes)])]),
    h("div", { class: "row" }, switches),
  ];
}

export function taskFields(settings: DataSettings, { listed, groups }: Found, change: Change): VNode[] {
  const { task, methods } = settings;
  const statistic = menus.statistics[settings.statistic];
  const chosen = choose(settings, statistic, listed);
  const names = listed.map(({ name }) => name);
  /** A menu of columns. If it may be left empty, `none` says what that means. */
  const column = (key: Exclude<keyof Chosen, "columns" | "predictors">, none?: string): VNode =>
    menu(
      key,
      chosen[key],
      none ? ["", ...names] : names,
      (name) => change({ [key]: name }),
      (name) => name || `(${none})`,
    );

  const values = (): VNode[] => [
    ...pluginFields(Object.values(menus.statistics), statistic, settings, change),
    ...rolesOf(settings).map((role, i) =>
      menu(role, chosen.columns[i], names, (name) => change({ columns: chosen.columns.with(i, name) })),
    ),
  ];
  const contrast = (): VNode =>
    menu("contrast", settings.contrast, menus.contrasts, (contrast) => change({ contrast }));
  const own = {
    estimate: () => [...values(), column("by", "no groups")],
    groups: () => [
      ...values(),
      column("group"),
      menu(
        "baseline",
        settings.baseline,
        ["", ...groups],
        (baseline) => change({ baseline }),
        (name) => name || "(the first)",
      ),
      contrast(),
      column("id", "not paired"),
    ],
    paired: () => [...values(), contrast()],
    regress: () => [
      ...pluginFields(Object.values(menus.models), menus.models[settings.model], settings, change),
      ...(settings.formula.trim() ? [] : [column("target")]),
    ],
  };

  // What was typed for a statistic means nothing to a model.
  const setTask = (next: typeof task): void =>
    change({ task: next, ...([task, next].includes("regress") && { typed: {} }) });
  const method = menu("method", methods[0], menus.methods, (method) => change({ methods: [method] }));
  return [
    menu("task", task, Object.keys(TASKS) as (typeof task)[], setTask, (name) => TASKS[name]),
    h("div", { class: "fields" }, [...own[task](), column("cluster", "rows")]),
    ...(task === "regress" ? modelRows(settings, chosen, names, change) : []),
    h("div", { class: "fields", key: "run" }, [...runFields(settings, change), task !== "estimate" && method]),
    ...(task === "estimate" ? [methodBoxes(settings, change)] : []),
  ];
}
