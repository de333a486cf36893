import { byGroup, type Contrast, contrasted, widened } from "@redeal/compose";
import { labelsOf, RedealError, show, withColumn } from "@redeal/core";
import type { Job } from "@redeal/core/engine";
import { adjusted } from "./adjusted.js";
import type { Groups, Reading, Side } from "./groups.js";
import { combined, KEY, type Keyed, keysOf } from "./keys.js";
import { type Overall, withOverall } from "./overall.js";
import { GROUP, stack, unstack } from "./tables.js";

/** The groups with the column {@link KEY}, and the fields of each key. Every group must have rows of every key. */
export function withKeys(design: Groups, by: readonly string[]): [Groups, Map<string, Keyed>] {
  const whole = stack(design.groups);
  const found = combined(whole, by);
  const { codes, levels } = found;
  const groups = unstack(withColumn(whole, KEY, { codes, levels }), design.groups);
  for (const { name, table } of groups) {
    const counts = new Int32Array(levels.length);
    for (const code of labelsOf(table, KEY).codes) counts[code]++;
    const short = counts.findIndex((count) => count < 2);
    if (short < 0) continue;
    const rows = `${show(name)} has ${counts[short] === 0 ? "no rows" : "one row"} for ${show(levels[short])}`;
    throw new RedealError(
      "TOO_FEW_ROWS",
      `${rows}, and a comparison needs at least two. Measure it again, or leave it out of every group.`,
    );
  }
  return [{ ...design, groups }, keysOf(found, by)];
}

/** Two groups as one table, with a statistic that has the terms of each. */
function bothOf(
  sides: readonly Side[],
  { columns, paired }: Groups,
  reading: Reading,
): Pick<Job, "statistic" | "table" | "columns"> {
  const { statistic, adjust } = reading;
  if (paired) return widened(sides[0].table, sides, { statistic, columns });
  const names = sides.map(({ name }) => name);
  return adjust === undefined
    ? { statistic: byGroup(GROUP, statistic), table: stack(sides), columns: [...columns, GROUP] }
    : { statistic: adjusted(statistic, adjust, names), table: stack(sides), columns: [...columns, adjust, GROUP] };
}

/** One group against another: a job of its own, so that other groups change nothing in it. */
export function pairJob(
  sides: readonly Side[],
  design: Groups,
  reading: Reading,
  contrast: Contrast,
  overall?: Overall,
): Job {
  const both = bothOf(sides, design, reading);
  const statistic = contrasted(
    both.statistic,
    sides.map(({ name }) => name),
    contrast,
  );
  const job = { ...both, statistic, scheme: reading.scheme, key: reading.key };
  if (!reading.by) return job;
  const byKey = byGroup(KEY, statistic);
  return { ...job, statistic: overall ? withOverall(byKey, overall, contrast) : byKey, columns: [...job.columns, KEY] };
}
