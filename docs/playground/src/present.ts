// A result in every form that the page needs, all from @redeal/report. Drawing is slow, so the worker does it.

import type { Diagnostic } from "@redeal/core";
import { digits, formatResult, type Reportable } from "@redeal/report";
import { plotSvg, reportHtml } from "@redeal/report/plots";
import { parseHTML } from "linkedom/worker";
import manifest from "../../../packages/redeal/package.json" with { type: "json" };
import { codeOf } from "./code.js";
import { commandOf } from "./command.js";
import type { Plan } from "./plan.js";
import type { Output } from "./requests.js";
import { adviceOf } from "./voice.js";

const { document } = parseHTML("<!doctype html><html></html>");

/** The level, the resamples and the seed. */
export function captionOf({ options: { level, resamples, seed } }: Plan): string {
  return `${digits.levelOf(level as number)} level, ${digits.count(resamples as number)} resamples, seed ${seed}`;
}

/** `source` says what the data is. The result's diagnostics are reworded in place, since its methods cannot be copied. */
export function present(
  result: Reportable & { readonly diagnostics: readonly Diagnostic[] },
  plan: Plan,
  source: string,
  notes: readonly Diagnostic[] = [],
): Output {
  const found = [...notes, ...result.diagnostics];
  const said = found.map(({ message, parts }) => adviceOf(parts ?? message));
  Object.assign(result, { diagnostics: found.map(({ parts, ...note }, i) => ({ ...note, message: said[i].message })) });
  const [caption, command] = [captionOf(plan), commandOf(plan)];
  return {
    caption,
    html: reportHtml(result, { document, command, version: manifest.version, source: plan.input && source }),
    svg: plotSvg(result, { document, source: `${source}; ${caption}` }),
    json: formatResult(result, { format: "json" }),
    command,
    code: codeOf(plan),
    file: plan.input?.file,
    advice: said.filter(({ remedies }) => remedies.some(({ value }) => value !== undefined)),
  };
}
