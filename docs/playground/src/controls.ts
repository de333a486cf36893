// Form controls. Everything is set as text or as a property, never as markup. Each is named after its option.

import type { Descriptor } from "@redeal/core";
import { h, type VNode } from "vue";
import { LEVELS, labelOf } from "./choices.js";
import { data as menus } from "./menus.data.js";
import type { Settings } from "./requests.js";

/** The methods that are in view without asking for more. */
const USUAL_METHODS = 6;

/** The text in the control that an event came from. */
export const valueIn = (event: Event): string => (event.target as HTMLInputElement).value;

export const field = (label: string, control: VNode): VNode => h("label", [h("span", label), control]);

export const button = (label: string, onClick: () => unknown, more: object = {}): VNode =>
  h("button", { type: "button", onClick, ...more }, label);

export function menu<T extends string>(
  name: string,
  value: string | undefined,
  choices: readonly T[],
  set: (value: T) => void,
  textOf: (choice: T) => string = String,
): VNode {
  const options = choices.map((choice) => h("option", { value: choice, selected: choice === value }, textOf(choice)));
  return field(labelOf(name), h("select", { name, onChange: (event: Event) => set(valueIn(event) as T) }, options));
}

export function input(name: string, value: string, set: (value: string) => void, more: object = {}): VNode {
  const onInput = (event: Event): void => set(valueIn(event));
  const plain = { autocomplete: "off", autocapitalize: "off", spellcheck: false };
  return field(labelOf(name), h("input", { type: "text", name, value, ...plain, onInput, ...more }));
}

export const NUMERIC = { inputmode: "numeric" };

export const box = (label: string, checked: boolean, onChange: () => void, more: object = {}): VNode =>
  h("label", { class: "box" }, [h("input", { type: "checkbox", checked, onChange, ...more }), label]);

export const row = (legend: string, items: readonly VNode[]): VNode =>
  h("fieldset", { class: "row" }, [h("legend", legend), ...items]);

/** A button in a row, of which at most one is pressed. */
export const shortcut = (label: string, pressed: boolean, choose: () => void): VNode =>
  button(label, choose, { "aria-pressed": pressed });

type Change = (changes: Partial<Settings>) => void;

/** A menu of plugins, and a field for each thing that the chosen one takes. */
export function pluginFields(
  descriptors: readonly Descriptor[],
  chosen: Descriptor,
  { typed }: Settings,
  change: Change,
): VNode[] {
  const titles = new Map(descriptors.map(({ name, short = name, title = short }) => [name, title]));
  const titleOf = (name: string): string => titles.get(name) ?? name;
  const sorted = [...titles.keys()].sort((a, b) => titleOf(a).localeCompare(titleOf(b), "en"));
  const { kind, parameter, options = [] } = chosen;
  const typedField = (key: string, otherwise = ""): VNode =>
    input(key, typed[key] ?? otherwise, (text) => change({ typed: { ...typed, [key]: text } }));
  return [
    menu(kind, chosen.name, sorted, (name) => change({ [kind]: name, typed: {} }), titleOf),
    ...(parameter ? [typedField("parameter", String(parameter.example))] : []),
    ...options.map((option) => typedField(option)),
  ];
}

export function runFields({ level, resamples, seed }: Settings, change: Change): VNode[] {
  const asPercent = (choice: string): string => `${100 * Number(choice)}%`;
  return [
    input("resamples", resamples, (resamples) => change({ resamples }), NUMERIC),
    menu("level", level, LEVELS, (level) => change({ level }), asPercent),
    input("seed", seed, (seed) => change({ seed })),
  ];
}

export function methodBoxes({ methods }: Settings, change: Change): VNode {
  const boxes = menus.methods.map((method) =>
    box(method, methods.includes(method), () =>
      change({ methods: menus.methods.filter((other) => methods.includes(other) !== (other === method)) }),
    ),
  );
  const more = menus.methods.slice(USUAL_METHODS).filter((method) => methods.includes(method));
  return row("Methods", [
    ...boxes.slice(0, USUAL_METHODS),
    h("details", [
      h("summary", ["More methods", more.length > 0 && `: ${more.join(", ")}`]),
      h("div", { class: "row" }, boxes.slice(USUAL_METHODS)),
    ]),
  ]);
}
