import { defineComponent, h, shallowRef, watch } from "vue";
import { POPULATIONS } from "./choices.js";
import { button, input, menu, methodBoxes, NUMERIC, pluginFields, row, runFields, shortcut } from "./controls.js";
import { PRESETS } from "./examples.js";
import { useJob } from "./job.js";
import { data as menus } from "./menus.data.js";
import { useOutput } from "./output.js";
import type { StudySettings } from "./requests.js";
import { runsIn, runsTable, withRun } from "./runs.js";
import { useSession } from "./session.js";
import { forget, keep, LASTING, recall } from "./storage.js";

const FIRST: StudySettings = {
  preset: PRESETS[0].label,
  ...PRESETS[0].settings,
  typed: {},
  level: "0.95",
  resamples: "999",
  trials: "5000",
  seed: "1",
};

const populationsFor = (statistic: string): readonly string[] =>
  POPULATIONS[Object.keys(menus.statistics[statistic].columns ?? {}).length] ?? [];

/** The statistics that some population has the columns for. */
const STUDIED = Object.values(menus.statistics).filter(
  ({ name, columns = {} }) =>
    populationsFor(name).length > 0 && Object.values(columns).every((type) => type === "number"),
);

/** How often each method holds the truth, as the trials come in. */
export default defineComponent(() => {
  const { settings, shared, change, clear, notice } = useSession("coverage", FIRST);
  const job = useJob(() => ({ kind: "study", ...settings.value }));
  const output = useOutput(job);

  const earlier = shallowRef(runsIn(recall("runs", LASTING)));
  const runs = (): typeof earlier.value => {
    const { run } = job.report.value;
    return run && job.state.value !== "waiting" ? withRun(run, earlier.value) : earlier.value;
  };
  watch(job.state, (state) => {
    if (state !== "finished" && state !== "stopped") return;
    earlier.value = runs();
    keep("runs", LASTING, earlier.value);
  });

  const clearAll = (): void => {
    forget("runs", LASTING);
    earlier.value = [];
    clear({ ...FIRST });
  };

  const setStatistic = (changes: Partial<StudySettings>): void => {
    const { population, statistic } = { ...settings.value, ...changes };
    const choices = populationsFor(statistic);
    change({ ...changes, population: choices.includes(population) ? population : choices[0] });
  };

  return () => {
    const { preset, statistic, population, n, trials } = settings.value;
    const presets = PRESETS.map(({ label, settings }) =>
      shortcut(label, label === preset, () => change({ ...settings, preset: label, typed: {} })),
    );
    return h("div", { class: "playground" }, [
      notice(),
      h("div", { class: "controls" }, [
        row("Lessons", presets),
        h("p", { class: "lesson" }, PRESETS.find(({ label }) => label === preset)?.lesson),
        h("div", { class: "fields" }, [
          ...pluginFields(STUDIED, menus.statistics[statistic], settings.value, setStatistic),
          menu("population", population, populationsFor(statistic), (population) => change({ population })),
          input("n", n, (n) => change({ n }), NUMERIC),
          input("trials", trials, (trials) => change({ trials }), NUMERIC),
          ...runFields(settings.value, change),
        ]),
        methodBoxes(settings.value, change),
        !shared.value && h("div", { class: "row" }, [button("Clear", clearAll)]),
      ]),
      output({ settings: settings.value, above: runsTable(runs()) }),
    ]);
  };
});
