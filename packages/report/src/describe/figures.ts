import { levelOf } from "../digits.js";
import type { Block, Figure, Spread } from "../document.js";
import { methodLabels } from "../methods.js";
import type { BootstrapResult } from "../results.js";
import { linesOf, nameOf, type View } from "./terms.js";

/** With more panels than this, a figure shows only the first. */
export const MOST_PANELS = 12;

/** The histogram of each term's replicates, if the result still has them, over the interval of each method. */
export function distributions(result: BootstrapResult, view: View): (Block & { kind: "figure" })[] {
  const { lines, first } = linesOf(result, view);
  if (!result.replicates || first.length === 0) return [];
  const several = first.length > 1;
  const prefix = result.terms.some(({ level }) => level !== undefined) ? "" : `${levelOf(result.level)} `;
  const labels = methodLabels(result);
  const panels = first.slice(0, MOST_PANELS).map(
    ({ name, reference }): Spread => ({
      name: several ? name : "",
      reference,
      values: () => result.replicates?.(name).map((value) => (view.percent ? 100 * value : value)) ?? [],
      bars: lines.flatMap((line, i) => (line.term.term === name ? { ...line, name: prefix + labels[i] } : [])),
    }),
  );
  const scope = panels.length < first.length ? ` of the first ${panels.length} terms` : "";
  const subject = several ? `s${scope}` : ` of ${first[0].name}`;
  const references = new Set(panels.flatMap(({ reference }) => (reference === undefined ? [] : nameOf(reference))));
  const figure: Figure = {
    kind: "distribution",
    title: `Bootstrap distribution${subject}${view.percent ? ", in percent" : ""}`,
    caption:
      `The values over the resamples, less the farthest few. The solid line is the estimate, and the shade is the ${view.band ? "band" : "interval"}.` +
      (references.size > 0 ? ` A dashed line marks ${[...references].join(" or ")} if it is near.` : ""),
    panels,
  };
  return [{ kind: "figure", figure, extra: several }];
}
