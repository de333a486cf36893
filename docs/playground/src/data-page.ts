import { computed, defineComponent, h, shallowRef, watch } from "vue";
import { READING } from "./choices.js";
import { button, row, shortcut } from "./controls.js";
import { EXAMPLES } from "./examples.js";
import { useJob } from "./job.js";
import { data as menus } from "./menus.data.js";
import { useOutput } from "./output.js";
import type { DataSettings } from "./requests.js";
import { useSession } from "./session.js";
import { readingFields, useSource } from "./source-fields.js";
import { type Found, taskFields } from "./task-fields.js";

/** Every setting but the data. */
const USUAL = {
  ...{ reading: {}, columns: [], by: "", group: "", id: "", cluster: "" },
  ...{ baseline: "", target: "", predictors: [], formula: "" },
  task: "estimate",
  statistic: "mean",
  typed: {},
  contrast: "difference",
  model: "ols",
  standardize: false,
  exponentiate: false,
  methods: ["auto", "percentile", "basic", "bca"],
  level: "0.95",
  resamples: "9999",
  seed: "1",
} as const;

const BLANK: DataSettings = { example: "", text: "", file: "", ...USUAL };

/** Intervals on pasted or dropped data. */
export default defineComponent(() => {
  const { settings, shared, change, clear, notice } = useSession("data", { ...BLANK, example: EXAMPLES[0].label });

  // An example hides the user's data without replacing it. A link to one must not carry that data.
  const example = computed(() => EXAMPLES.find(({ label }) => label === settings.value.example));
  const linked = computed(() => (example.value ? { ...settings.value, text: "", file: "" } : settings.value));
  const inUse = computed(() => {
    const file = example.value?.file;
    return file ? { ...settings.value, file, text: menus.files[file] } : settings.value;
  });
  const job = useJob(() => ({ kind: "data", ...inUse.value }));

  // The menus keep the last columns that were found, so that a slip in the text does not remove the one in focus.
  const found = shallowRef<Found>({ listed: [], groups: [] });
  watch(job.report, ({ listed = found.value.listed, groups = found.value.groups }) => {
    found.value = inUse.value.text === "" ? { listed: [], groups: [] } : { listed, groups };
  });

  const source = useSource((text, file, other) => {
    // Settings with no data, as from a link that could not hold it, are waiting for this.
    const awaited = inUse.value.text === "" && inUse.value.file !== "";
    // How one table is read says nothing about the next. A choice of column lapses by itself if the next lacks it.
    const fresh = other && !awaited && { reading: {}, ...(example.value && { formula: "" }) };
    change({ ...fresh, example: "", text, file });
  });

  const set = (option: string, value: string): void => {
    const { reading, typed, task } = settings.value;
    if (option in READING) change({ reading: { ...reading, [option]: value } });
    else if (option === "model") change({ task: "regress", model: value, typed: {} });
    else if (option in BLANK && (option !== "baseline" || task !== "estimate")) change({ [option]: value });
    else change({ typed: { ...typed, [option]: value } });
  };
  const output = useOutput(job, set);

  const examples = () => {
    const show = (label: string, own?: Partial<DataSettings>) => (): void =>
      change({ ...USUAL, ...own, example: label });
    const chips = EXAMPLES.map((each) => shortcut(each.label, each === example.value, show(each.label, each.settings)));
    return row("Examples", example.value && settings.value.text ? [...chips, button("My data", show(""))] : chips);
  };

  return () => {
    const { text, file } = inUse.value;
    const dragging = { onDrop: source.onDrop, onDragover: (event: DragEvent) => event.preventDefault() };
    return h("div", { class: "playground", ...dragging }, [
      notice(),
      h("div", { class: "controls" }, [
        examples(),
        ...source.fields(text, file, !shared.value && button("Clear", () => clear(BLANK))),
        readingFields(settings.value, set),
        ...taskFields(settings.value, found.value, change),
      ]),
      output({ settings: linked.value, data: text }),
    ]);
  };
});
