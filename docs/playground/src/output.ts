// The half of a page that shows what came of its controls.

import { h, shallowRef, type VNode, type VNodeChild } from "vue";
import { button } from "./controls.js";
import type { Job } from "./job.js";
import { ReportFrame } from "./report-frame.js";
import type { Advice, Remedy } from "./requests.js";
import { TakeAway } from "./take-away.js";

const STATES = { waiting: "Working…", running: "Working…", stopped: "Stopped.", finished: "Done." };

const controlOf = (option: string): HTMLElement | null => document.querySelector(`.playground [name="${option}"]`);

function goTo(option: string): void {
  const control = controlOf(option);
  control?.closest("details")?.setAttribute("open", "");
  control?.scrollIntoView({ block: "center" });
  control?.focus();
}

/** What a page adds to its output. */
interface Extras {
  /** What a link is to restore. */
  readonly settings: object;
  readonly data?: string;
  /** It goes above the report. */
  readonly above?: VNodeChild;
}

/** Gives what draws a job's state, its advice and its result. `set` gives an option the value that a message proposes. */
export function useOutput(job: Job, set?: (option: string, value: string) => void): (extras: Extras) => VNode {
  const finding = shallowRef("");
  const place = shallowRef<HTMLElement>();

  const offer = ({ label, option, value }: Remedy): VNodeChild =>
    value === undefined || !set
      ? controlOf(option) && button(`Go to ${label}`, () => goTo(option))
      : button(label, () => set(option, value));

  const say = ({ message, excerpt, remedies }: Advice): VNodeChild[] => [
    h("p", message),
    excerpt && h("pre", excerpt),
    remedies.length > 0 && h("div", { class: "row" }, remedies.map(offer)),
  ];

  /** It stays in view. Stop keeps its place and its meaning, so that a second click does nothing. */
  const bar = (stale: boolean): VNode => {
    const [state, { error, progress }] = [job.state.value, job.report.value];
    const waiting = state === "waiting";
    const busy = waiting || state === "running";
    return h("div", { class: "bar" }, [
      h("div", { class: "status" }, [
        h("span", { role: "status" }, error && !waiting ? "No result." : STATES[state]),
        busy && h("progress", { "aria-label": "Progress", ...(!waiting && progress && { value: progress }) }),
        h("span", { class: "buttons" }, [
          state === "stopped" && button("Run again", job.restart),
          job.output.value && button("See result", () => place.value?.scrollIntoView(), { class: "narrow" }),
          button("Stop", job.stop, { "aria-disabled": !busy }),
        ]),
      ]),
      h("div", { class: ["error", { stale: waiting }], role: "alert" }, error ? say(error) : []),
      job.output.value && h("p", { class: ["finding", "narrow", { stale }] }, finding.value),
    ]);
  };

  return ({ settings, data, above }) => {
    const output = job.output.value;
    const stale = job.state.value === "waiting" || output !== job.report.value.output;
    return h("section", { class: "output", "data-state": job.state.value }, [
      bar(stale),
      h("div", { class: "results", ref: place }, [
        above,
        output &&
          h("div", { class: { stale } }, [
            ...output.advice.map((advice) => h("div", { class: "advice" }, say(advice))),
            h(TakeAway, { key: "take", output, settings, data, stale }),
            h("figure", { key: "report" }, [
              h("figcaption", output.caption),
              h(ReportFrame, { html: output.html, onFinding: (text: string) => (finding.value = text) }),
            ]),
          ]),
      ]),
    ]);
  };
}
