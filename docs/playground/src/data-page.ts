import type { BootstrapResult } from "@redeal/report";
import { computed, defineComponent, h, shallowRef, type VNode, type VNodeChild, watch } from "vue";
import { READING } from "./choices.js";
import {
  field,
  input,
  menu,
  methodBoxes,
  rolesOf,
  runFields,
  shortcuts,
  statisticFields,
  valueIn,
} from "./controls.js";
import { EXAMPLES, type Example } from "./examples.js";
import { Figure } from "./figure.js";
import { useJob } from "./job.js";
import { data as menus } from "./menus.data.js";
import { figure, notesOf, outputOf, table } from "./output.js";
import type { DataReport, DataRequest, Fit } from "./requests.js";

/** A larger file stays out of the text box, which would take seconds to lay it out. */
const MOST_SHOWN = 100_000;

const settingsOf = (example: Example): Pick<DataRequest, "source" | "statistic" | "typed" | "columns"> => ({
  source: example.text,
  statistic: example.statistic,
  typed: {},
  columns: example.columns,
});

const FIRST: DataRequest = {
  kind: "data",
  ...settingsOf(EXAMPLES[0]),
  methods: ["auto", "percentile", "basic", "bca"],
  level: "0.95",
  resamples: "9999",
  seed: "1",
  reading: {
    missing: "error",
    header: "",
    units: "",
    quotes: "",
    delimiter: "",
    decimal: "",
    spellings: "",
    totals: "",
    skip: "",
  },
};

function intervalTable(fits: readonly Fit[], { terms, n }: BootstrapResult, columns: readonly string[]): VNode {
  const [{ term, estimate, standardError }] = terms;
  const rows = fits.map(({ method, result }) => {
    const own = result?.terms[0];
    if (!own) return [method, "", "refused", ""];
    return [own.method, ...[estimate, own.lower, own.upper].map((value) => figure(value, standardError))];
  });
  return table(`${term} of ${columns.join(" and ")}, ${n} rows`, ["Method", "Estimate", "Lower", "Upper"], rows);
}

/** Each reason, doubt and refusal once, after the methods that share it. */
function remarksOn(fits: readonly Fit[]): string[] {
  const shared = new Map<string, string[]>();
  for (const { method, result, refusal } of fits) {
    const remarks = [refusal, result?.terms[0].reason, ...(result?.diagnostics ?? []).map(({ message }) => message)];
    for (const remark of remarks) if (remark) shared.set(remark, [...(shared.get(remark) ?? []), method]);
  }
  return [...shared].map(([remark, methods]) => `${methods.join(", ")}: ${remark}`);
}

/** With no header, the columns may be one list that was wrapped over several lines. */
function unusedColumns({ names = [], columns = [] }: DataReport): string[] {
  if (names.length <= columns.length || !names.every((name) => /^column\d+$/.test(name))) return [];
  return [
    `The data was read as ${names.length} columns with no names, and only ${columns.join(" and ")} was used. ` +
      "If it is one list of numbers, put it on one line, or one number on each line.",
  ];
}

function readingFields(reading: DataRequest["reading"], set: (reading: DataRequest["reading"]) => void): VNode[] {
  const choosers = (Object.keys(READING) as (keyof typeof READING)[]).map((key) => {
    const { label, choices } = READING[key];
    const choose = (value: string): void => set({ ...reading, [key]: value });
    return menu<string>(label, reading[key], choices, choose, (choice) => choice || "detect");
  });
  const skip = input("Lines to skip (--skip)", reading.skip, (skip) => set({ ...reading, skip }));
  return [h("summary", "How the data is read"), h("div", { class: "fields" }, [...choosers, skip])];
}

/** Intervals on pasted or dropped data. */
export default defineComponent(() => {
  const request = shallowRef(FIRST);
  const change = (changes: Partial<DataRequest>): void => {
    request.value = { ...request.value, ...changes };
  };
  const job = useJob<DataReport>(() => request.value);

  // The menus keep the last columns that were found, so that a slip in the text does not remove the one in focus.
  const found = shallowRef<DataReport>({});
  const details = shallowRef<HTMLDetailsElement>();
  watch(job.report, (report) => {
    // The reader's remedies name flags, whose controls are folded away until then.
    if (details.value && report.error?.includes(" --")) details.value.open = true;
    if (report.names) found.value = report;
  });

  const plot = computed(() => {
    const { fits = [], replicates } = job.report.value;
    // The diagnostics are listed under the plot, and so are left out of it.
    const [first, ...alongside] = fits.flatMap(({ result }) => (result ? { ...result, diagnostics: [] } : []));
    return first && replicates && { result: { ...first, replicates: () => replicates }, options: { alongside } };
  });

  // How one file is read says nothing about the next.
  const replace = (changes: Partial<DataRequest>): void => change({ ...changes, reading: FIRST.reading });

  /** Whether the edit that is under way overwrites most of the text, and so brings other data. */
  let overwrites = false;
  const onBeforeinput = (event: Event): void => {
    const { selectionStart, selectionEnd, value } = event.target as HTMLTextAreaElement;
    overwrites = 2 * (selectionEnd - selectionStart) >= value.length;
  };

  const open = async (file: File | undefined): Promise<void> => {
    if (file) replace({ source: file.size > MOST_SHOWN ? file : await file.text(), columns: [] });
  };

  const onDrop = (event: DragEvent): void => {
    const file = event.dataTransfer?.files[0];
    if (file) event.preventDefault();
    open(file);
  };

  const onPaste = (event: ClipboardEvent): void => {
    const text = event.clipboardData?.getData("text") ?? "";
    if (text.length <= MOST_SHOWN) return;
    event.preventDefault();
    open(new File([text], "What you pasted"));
  };

  const sourceFields = (): VNode[] => {
    const { source } = request.value;
    const box = h("textarea", {
      rows: 6,
      wrap: "off",
      spellcheck: false,
      value: typeof source === "string" ? source : "",
      placeholder: typeof source === "string" ? "" : `${source.name} is in use, and is too long to show.`,
      onBeforeinput,
      onInput: (event: Event) => (overwrites ? replace : change)({ source: valueIn(event) }),
      onPaste,
    });
    const picker = h("input", {
      type: "file",
      accept: ".csv,.tsv,.txt,.json,.jsonl",
      // Cleared, so that choosing the same file again reads it again.
      onClick: (event: Event) => Object.assign(event.target as HTMLInputElement, { value: "" }),
      onChange: (event: Event) => open((event.target as HTMLInputElement).files?.[0]),
    });
    return [
      field("Data: paste numbers, CSV, TSV or JSON, or drop a file here", box),
      field("Or choose a file", picker),
    ];
  };

  const columnMenus = (): VNode[] => {
    const { names = [], columns: used = [] } = found.value;
    const { statistic, columns } = request.value;
    const roles = rolesOf(statistic);
    const shown = roles.map((_, i) => (names.includes(columns[i]) ? columns[i] : used[i]));
    return roles.map((role, i) => menu(role, shown[i], names, (name) => change({ columns: shown.with(i, name) })));
  };

  const results = (): VNodeChild[] => {
    const { fits = [], notes = [], columns = [] } = job.report.value;
    if (!plot.value) return [];
    return [
      notesOf(unusedColumns(job.report.value)),
      intervalTable(fits, plot.value.result, columns),
      h(Figure, { plot: plot.value, alt: "A histogram of the replicates, above the intervals in the table." }),
      notesOf([...notes, ...remarksOn(fits)]),
    ];
  };

  return () => {
    const { source, reading } = request.value;
    const example = EXAMPLES.find(({ text }) => text === source);
    return h("div", { class: "playground", onDrop, onDragover: (event: DragEvent) => event.preventDefault() }, [
      h("div", { class: "controls" }, [
        shortcuts("Examples", EXAMPLES, example, (chosen) => replace(settingsOf(chosen))),
        ...sourceFields(),
        h(
          "details",
          { ref: details },
          readingFields(reading, (reading) => change({ reading })),
        ),
        h("div", { class: "fields" }, [
          ...statisticFields(request.value, Object.keys(menus.statistics), change),
          ...columnMenus(),
          ...runFields(request.value, change),
        ]),
        methodBoxes(request.value, change),
      ]),
      outputOf(job, results()),
    ]);
  };
});
