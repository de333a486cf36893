// The controls that bring data in, and say how it is read.

import { h, shallowRef, type VNode, type VNodeChild } from "vue";
import { READING } from "./choices.js";
import { button, field, input, menu, valueIn } from "./controls.js";
import { PASTED } from "./link.js";
import type { DataSettings } from "./requests.js";

/** Longer data stays out of the text box, which would take seconds to lay it out. */
const MOST_SHOWN = 100_000;
const MOST_BYTES = 100_000_000;

/** Takes the user's data. It is `other` data, and not an edit, if it came whole or replaced most of the text. */
type Bring = (text: string, file: string, other: boolean) => void;

export interface Source {
  /** The text box and the file picker, for the data in use. `more` go beside the picker. */
  fields(text: string, file: string, more: VNodeChild): VNodeChild[];
  onDrop(event: DragEvent): void;
}

export function useSource(bring: Bring): Source {
  const picker = shallowRef<HTMLInputElement>();
  const refusal = shallowRef("");
  const take: Bring = (...data) => {
    refusal.value = "";
    bring(...data);
  };

  const open = async (file: File): Promise<void> => {
    const text = file.size > MOST_BYTES ? undefined : await file.text().catch(() => undefined);
    if (text !== undefined) return take(text, file.name, true);
    const why = file.size > MOST_BYTES ? "is over 100 MB: use the command line for it" : "could not be read";
    refusal.value = `${file.name} ${why}. The data was left as it was.`;
  };

  let overwrites = false;
  const onBeforeinput = (event: Event): void => {
    const { selectionStart, selectionEnd, value } = event.target as HTMLTextAreaElement;
    overwrites = 2 * (selectionEnd - selectionStart) >= value.length;
  };

  const onPaste = (event: ClipboardEvent): void => {
    const text = event.clipboardData?.getData("text") ?? "";
    if (text.length <= MOST_SHOWN) return;
    event.preventDefault();
    open(new File([text], PASTED));
  };

  const onChange = (event: Event): void => {
    const control = event.target as HTMLInputElement;
    if (control.files?.[0]) open(control.files[0]);
    // So that choosing the same file again reads it again.
    control.value = "";
  };

  return {
    onDrop(event) {
      const file = event.dataTransfer?.files[0];
      if (!file) return;
      event.preventDefault();
      open(file);
    },
    fields(text, file, more) {
      const long = text.length > MOST_SHOWN;
      const missing = text === "" && file !== "";
      const box = h("textarea", {
        rows: 5,
        wrap: "off",
        spellcheck: false,
        value: long ? "" : text,
        placeholder: long ? "The data is in use, and is too long to show." : "",
        onBeforeinput,
        onInput: (event: Event) => take(valueIn(event), "", overwrites),
        onPaste,
      });
      return [
        field("Data: paste numbers, CSV, TSV or JSON, or drop a file here", box),
        h("div", { class: "row" }, [
          // The browser's own control would go on naming a file after other data has replaced it.
          h("input", { ref: picker, type: "file", hidden: true, accept: ".csv,.tsv,.txt,.json,.jsonl", onChange }),
          button("Choose a file", () => picker.value?.click()),
          more,
          h(
            "span",
            { class: "file" },
            missing ? `The data (${file}) was too large to come with these settings. Paste it or choose it.` : file,
          ),
        ]),
        refusal.value && h("p", { class: "error", role: "alert" }, refusal.value),
      ];
    },
  };
}

export function readingFields({ reading }: DataSettings, set: (option: string, value: string) => void): VNode {
  const fields = Object.entries(READING).map(([option, choices]) => {
    const [value, choose] = [reading[option] ?? "", (value: string): void => set(option, value)];
    if (!choices) return input(option, value, choose);
    const textOf = (choice: string): string => choices[choice] ?? (option === "missing" ? "Refuse them" : "Detect");
    return menu(option, value, ["", ...Object.keys(choices)], choose, textOf);
  });
  const changed = Object.keys(READING).filter((option) => reading[option]).length;
  return h("details", [
    h("summary", `How the data is read${changed > 0 ? ` (${changed} set)` : ""}`),
    h("div", { class: "fields" }, fields),
  ]);
}
