// Which columns are used. The page shows this choice and the worker runs it.

import type { Descriptor } from "@redeal/core";
import type { ColumnListing } from "@redeal/io/text";
import type { Chosen, DataSettings } from "./requests.js";

type Holds = NonNullable<Descriptor["columns"]>[string];

/** How badly a column suits a role. */
function misfit({ numeric, looksLike }: ColumnListing, holds: Holds): number {
  const [ids, groups] = [looksLike === "ids", looksLike === "groups"];
  if (holds === "number") return numeric ? Number(ids) : 2;
  return ids ? 4 : 2 * Number(!groups) + Number(numeric === (holds === "label"));
}

/** Keeps each chosen column that the data has, and fills the places that need one with the best that are left. */
export function choose(settings: DataSettings, statistic: Descriptor, listed: readonly ColumnListing[]): Chosen {
  const { task } = settings;
  const names = new Set(listed.map(({ name }) => name));
  const taken = new Set<string>();
  const keep = (name: string, applies = true): string => {
    if (!applies || !names.has(name)) return "";
    taken.add(name);
    return name;
  };
  const best = (holds: Holds, among = listed): string => {
    const spare = among.filter(({ name }) => !taken.has(name));
    return keep(spare.sort((a, b) => misfit(a, holds) - misfit(b, holds))[0]?.name);
  };

  const cluster = keep(settings.cluster);
  const none = { columns: [], by: "", group: "", id: "", cluster, target: "", predictors: [] };
  if (task === "regress") {
    // A table usually ends with its outcome.
    const target = keep(settings.target) || best("number", listed.toReversed());
    const spare = listed.filter(({ name }) => !taken.has(name));
    const asked = new Set(settings.predictors);
    const [predictors = []] = [
      spare.filter(({ name }) => asked.has(name)),
      spare.filter(({ looksLike }) => looksLike !== "ids"),
      spare,
    ].filter(({ length }) => length > 0);
    return { ...none, target, predictors: predictors.map(({ name }) => name) };
  }

  const own = Object.values(statistic.columns ?? {});
  const roles = task === "paired" ? [...own, ...own] : own;
  const kept = roles.map((_, i) => keep(settings.columns[i]));
  const [by, id] = [keep(settings.by, task === "estimate"), keep(settings.id, task === "groups")];
  const group = task === "groups" ? keep(settings.group) || best("label") : "";
  // Roles of one type get their columns in the table's order, whichever suits best.
  const found = roles.map((holds, i) => (kept[i] ? "" : best(holds)));
  const inOrder = (holds: Holds): string[] => [...names].filter((name) => roles[found.indexOf(name)] === holds);
  const queues = { number: inOrder("number"), label: inOrder("label"), class: inOrder("class") };
  return { ...none, columns: roles.map((holds, i) => kept[i] || (queues[holds].shift() ?? "")), by, group, id };
}
