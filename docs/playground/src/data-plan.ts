// From the data page's controls to a plan.

import { RedealError } from "@redeal/core";
import type { ColumnRequest, ReadOptions } from "@redeal/io/text";
import { mentionsOf } from "@redeal/regression";
import { cluster } from "@redeal/schemes";
import { READING } from "./choices.js";
import { MODELS, STATISTICS } from "./offered.js";
import { given, type Plan, runOf, Use, useOf, wholeNumber } from "./plan.js";
import type { DataSettings } from "./requests.js";

/** A plan, and what is to be read for it. */
export type Draft = Plan & Pick<ReadOptions, "rest"> & { readonly columns: readonly ColumnRequest[] };

export function readOptionsOf({ reading }: DataSettings): ReadOptions {
  const entries = Object.entries(READING).map(([option, choices]) => {
    const text = reading[option];
    if (text && option === "skip") return [option, wholeNumber({ option }, text, 0, 1_000_000)];
    return [option, text && choices?.true ? text === "true" : text];
  });
  return given(Object.fromEntries(entries));
}

const asked = (name: string, type: ColumnRequest["type"]): ColumnRequest[] => (name ? [{ name, type }] : []);

const tooFew = (what: string): RedealError =>
  new RedealError("COLUMN_REQUIRED", `The data has too few columns for ${what}. Add one, or choose something else.`);

type Task = Omit<Draft, "methods">;

function regressionOf(settings: DataSettings): Task {
  const { target, predictors, formula, model, typed, standardize, exponentiate } = settings;
  const form = formula.trim() ? { formula } : { target, predictors: [...predictors] };
  if (form.predictors?.length === 0) throw tooFew("a regression");
  const { columns, rest } = mentionsOf(form);
  const labels = new Set(columns.flatMap(({ name, text }) => (text ? name : [])));
  const flags = { standardize: standardize || undefined, exponentiate: exponentiate || undefined };
  return {
    call: "regress",
    columns: columns.flatMap(({ name }) => asked(name, labels.has(name) ? "label" : "infer")),
    rest: rest ? "all" : undefined,
    options: { ...form, model: useOf(MODELS[model], typed), ...flags },
  };
}

function statisticOf({ task, statistic: name, typed, columns, by, group, id, baseline, contrast }: DataSettings): Task {
  const { title = name, columns: roles = {} } = STATISTICS[name].descriptor;
  const types = Object.values(roles);
  if (columns.includes("")) throw tooFew(task === "estimate" ? title : `a comparison of ${title}`);
  const sets = [columns.slice(0, types.length), columns.slice(types.length)];
  // Left to themselves, yes and no would become 1 and 0, and lose the class that was named.
  const asText = Number.isNaN(Number(typed.positive ?? 0));
  const values = columns.map((name, j): ColumnRequest => {
    const type = types[j % types.length];
    return { name, type, ...(asText && type === "class" && { asText }) };
  });
  const own = {
    // In a comparison, the baseline is a group, and no option of the statistic's.
    statistic: useOf(STATISTICS[name], task === "estimate" ? typed : { ...typed, baseline: "" }, sets[0]),
    columns: [...values, ...asked(by, "label"), ...asked(group, "label"), ...asked(id, "id")],
  };
  if (task === "estimate") return { ...own, call: by ? "bootstrapBy" : "bootstrap", options: { by: by && [by] } };
  const design = task === "paired" ? { paired: sets } : { group, id, baseline };
  return { ...own, call: "compare", options: { ...design, contrast } };
}

/** `settings` hold the columns that were chosen. */
export function draftOf(settings: DataSettings): Draft {
  const task = settings.task === "regress" ? regressionOf(settings) : statisticOf(settings);
  const { methods, options } = runOf(settings);
  const scheme = settings.cluster && new Use(cluster, [settings.cluster]);
  const wanted = [...task.columns, ...asked(settings.cluster, "id")];
  return {
    ...task,
    // A column that is wanted twice is read as it was first wanted.
    columns: wanted.filter(({ name }, i) => wanted.findIndex((other) => other.name === name) === i),
    methods: settings.task === "estimate" ? methods : methods.slice(0, 1),
    options: given({ ...task.options, scheme, missing: settings.reading.missing, ...options }),
  };
}
