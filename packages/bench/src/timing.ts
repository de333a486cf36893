/** The least milliseconds that `work` takes, over as many runs as fit in `budget` milliseconds. */
export async function fastest(work: () => unknown, budget = 800): Promise<number> {
  let least = Number.POSITIVE_INFINITY;
  for (const began = performance.now(); performance.now() - began < budget; ) {
    const start = performance.now();
    await work();
    least = Math.min(least, performance.now() - start);
  }
  return least;
}

/** Three significant digits. */
export const rounded = (value: number): string => value.toLocaleString("en-US", { maximumSignificantDigits: 3 });

/** A line of a Markdown table. */
export const line = (...cells: readonly (string | number)[]): string => `| ${cells.join(" | ")} |`;
