import { computed, defineComponent, h, shallowRef, type VNode, type VNodeChild } from "vue";
import { POPULATIONS } from "./choices.js";
import { input, menu, methodBoxes, rolesOf, runFields, shortcuts, statisticFields } from "./controls.js";
import { PRESETS, type Preset } from "./examples.js";
import { Figure } from "./figure.js";
import { useJob } from "./job.js";
import { data as menus } from "./menus.data.js";
import { figure, notesOf, outputOf, table } from "./output.js";
import type { StudyReport, StudyRequest, StudySoFar } from "./requests.js";

const FIRST: StudyRequest = {
  kind: "study",
  ...PRESETS[0].settings,
  typed: {},
  level: "0.95",
  resamples: "999",
  trials: "5000",
  seed: "1",
};

const populationsFor = (statistic: string): readonly string[] => POPULATIONS[rolesOf(statistic).length];

/** The statistics that some population has the columns for. */
const STUDIED = Object.entries(menus.statistics).flatMap(([name, { columns = {} }]) =>
  populationsFor(name) && Object.values(columns).every((type) => type === "number") ? name : [],
);

const isSetTo = (request: StudyRequest, { settings }: Preset): boolean =>
  Object.entries(settings).every(([key, value]) => String(request[key as keyof typeof settings]) === String(value));

function coverageTable({ rows, trials }: StudySoFar): VNode {
  const share = (count: number): VNode =>
    h("data", { value: count / trials }, `${((100 * count) / trials).toFixed(1)}%`);
  return table(
    `${trials.toLocaleString("en-US")} trial${trials === 1 ? "" : "s"}; the truth is ${Number(rows[0].truth.toFixed(4))}`,
    ["Method", "Covers", "Truth below", "Truth above", "Median width"],
    rows.map(({ method, truthBelow, truthAbove, refused, medianWidth }) => [
      method,
      h("strong", [share(trials - truthBelow - truthAbove - refused)]),
      share(truthBelow),
      share(truthAbove),
      figure(medianWidth),
    ]),
  );
}

/** How often each method holds the truth, as the trials come in. */
export default defineComponent(() => {
  const request = shallowRef(FIRST);
  const change = (changes: Partial<StudyRequest>): void => {
    request.value = { ...request.value, ...changes };
  };
  const job = useJob<StudyReport>(() => request.value);

  const setStatistic = (changes: Partial<StudyRequest>): void => {
    const { population, statistic } = { ...request.value, ...changes };
    const choices = populationsFor(statistic);
    change({ ...changes, population: choices.includes(population) ? population : choices[0] });
  };

  // The plots go without diagnostics, which are listed above them.
  const forestPlot = computed(() => {
    const { study } = job.report.value;
    return study && { result: { ...study, diagnostics: [] }, options: { kind: "forest" as const } };
  });

  // Apart from the rest of the report, so that the slowest plot is not drawn again for every trial that follows.
  const stack = computed(() => job.report.value.stack);
  const stackPlot = computed(() => {
    if (!stack.value) return undefined;
    const { study, intervals } = stack.value;
    const rows = study.rows.map((row, i) => ({ ...row, intervals: () => intervals[i] }));
    return { result: { ...study, rows, diagnostics: [] }, options: { kind: "stack" as const } };
  });

  const results = (): VNodeChild[] => {
    if (!forestPlot.value || !stackPlot.value) return [];
    const study = job.report.value.study as StudySoFar;
    return [
      coverageTable(study),
      notesOf(study.diagnostics.map(({ message }) => message)),
      h(Figure, { plot: forestPlot.value, alt: "The coverage in the table, as bars." }),
      h(Figure, { plot: stackPlot.value, alt: "The intervals of the first trials, with those that miss marked." }),
    ];
  };

  return () => {
    const { statistic, population, n, trials } = request.value;
    const preset = PRESETS.find((candidate) => isSetTo(request.value, candidate));
    return h("div", { class: "playground" }, [
      h("div", { class: "controls" }, [
        shortcuts("Presets", PRESETS, preset, ({ settings }) => change({ ...settings, typed: {} })),
        h("div", { class: "fields" }, [
          ...statisticFields(request.value, STUDIED, setStatistic),
          menu("Population", population, populationsFor(statistic), (population) => change({ population })),
          input("Sample size", n, (n) => change({ n })),
          input("Trials", trials, (trials) => change({ trials })),
          ...runFields(request.value, change),
        ]),
        methodBoxes(request.value, change),
        preset && h("p", { class: "lesson" }, preset.lesson),
      ]),
      outputOf(job, results()),
    ]);
  };
});
