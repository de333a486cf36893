import { levelOf } from "../digits.js";
import type { Block, Figure, Spread } from "../document.js";
import type { BootstrapResult } from "../results.js";
import { lineOf, nameOf, type View } from "./terms.js";

/** With more panels than this, a figure shows only the first. */
export const MOST_PANELS = 12;

/** The histogram of each term's replicates, if the result still has them. `others` add their intervals below. */
export function distributions(
  result: BootstrapResult,
  view: View,
  others: readonly BootstrapResult[] = [],
): (Block & { kind: "figure" })[] {
  if (typeof result.replicates !== "function" || result.terms.length === 0) return [];
  const several = result.terms.length > 1;
  const panels = result.terms.slice(0, MOST_PANELS).map(
    ({ term }, index): Spread => ({
      name: several ? term : "",
      reference: view.reference,
      values: () => result.replicates?.(index).map((value) => (view.percent ? 100 * value : value)) ?? [],
      bars: [result, ...others].flatMap((source) => {
        const same = source.terms.find((other) => other.term === term);
        return same ? [{ ...lineOf(same, view), name: `${levelOf(source.level)} ${same.method}` }] : [];
      }),
    }),
  );
  const first = panels.length < result.terms.length ? ` of the first ${panels.length} terms` : "";
  const subject = several ? `s${first}` : ` of ${result.terms[0].term}`;
  const figure: Figure = {
    kind: "distribution",
    title: `Bootstrap distribution${subject}${view.percent ? ", in percent" : ""}`,
    caption:
      `The values over the resamples, less the farthest few. The solid line is the estimate, the shade is the ${view.band ? "band" : "interval"}, ` +
      `and a dashed line marks ${nameOf(view.reference)} if it is near.`,
    panels,
  };
  return [{ kind: "figure", figure, extra: several }];
}
