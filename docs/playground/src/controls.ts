// Form controls. Everything is set as text or as a property, never as markup.

import { h, type VNode } from "vue";
import { LEVELS } from "./choices.js";
import { data as menus } from "./menus.data.js";
import type { Settings } from "./requests.js";

/** The text in the control that an event came from. */
export const valueIn = (event: Event): string => (event.target as HTMLInputElement).value;

export const field = (label: string, control: VNode): VNode => h("label", [h("span", label), control]);

export function menu<T extends string>(
  label: string,
  value: string | undefined,
  choices: readonly T[],
  set: (value: T) => void,
  textOf: (choice: T) => string = String,
): VNode {
  const options = choices.map((choice) => h("option", { value: choice, selected: choice === value }, textOf(choice)));
  return field(label, h("select", { onChange: (event: Event) => set(valueIn(event) as T) }, options));
}

export function input(label: string, value: string, set: (value: string) => void, inputmode = "numeric"): VNode {
  const onInput = (event: Event): void => set(valueIn(event));
  return field(label, h("input", { type: "text", inputmode, value, autocomplete: "off", onInput }));
}

/** A row of buttons, of which at most one is pressed. */
export function shortcuts<T extends { readonly label: string }>(
  legend: string,
  items: readonly T[],
  pressed: T | undefined,
  choose: (item: T) => void,
): VNode {
  const buttons = items.map((item) =>
    h("button", { type: "button", "aria-pressed": item === pressed, onClick: () => choose(item) }, item.label),
  );
  return h("fieldset", { class: "row" }, [h("legend", legend), ...buttons]);
}

type Change = (changes: Partial<Settings>) => void;

const capital = (text: string): string => text[0].toUpperCase() + text.slice(1);

/** What to call the menu of each column that a statistic reads. */
export function rolesOf(statistic: string): string[] {
  const roles = Object.keys(menus.statistics[statistic].columns ?? {});
  return roles.length === 1 ? ["Column"] : roles.map(capital);
}

/** A menu of the statistics `names`, and a field for each thing that the chosen one takes. */
export function statisticFields({ statistic, typed }: Settings, names: readonly string[], change: Change): VNode[] {
  const titleOf = (name: string): string => menus.statistics[name].title ?? name;
  const sorted = names.toSorted((a, b) => titleOf(a).localeCompare(titleOf(b), "en"));
  const { parameter, options = [] } = menus.statistics[statistic];
  const typedField = (key: string, otherwise = ""): VNode =>
    input(capital(key), typed[key] ?? otherwise, (text) => change({ typed: { ...typed, [key]: text } }), "text");
  return [
    menu("Statistic", statistic, sorted, (statistic) => change({ statistic, typed: {} }), titleOf),
    ...(parameter ? [typedField("parameter", String(parameter.example))] : []),
    ...options.map((option) => typedField(option)),
  ];
}

export function runFields({ level, resamples, seed }: Settings, change: Change): VNode[] {
  const asPercent = (choice: string): string => `${100 * Number(choice)}%`;
  return [
    input("Resamples", resamples, (resamples) => change({ resamples })),
    menu("Level", level, LEVELS, (level) => change({ level }), asPercent),
    input("Seed", seed, (seed) => change({ seed }), "text"),
  ];
}

export function methodBoxes({ methods }: Settings, change: Change): VNode {
  const boxes = menus.methods.map((method) => {
    const onChange = (): void =>
      change({ methods: menus.methods.filter((other) => methods.includes(other) !== (other === method)) });
    return h("label", [h("input", { type: "checkbox", checked: methods.includes(method), onChange }), method]);
  });
  return h("fieldset", { class: "row" }, [h("legend", "Methods"), ...boxes]);
}
