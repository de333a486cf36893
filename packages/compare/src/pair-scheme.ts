import { type Job, portable, type Sample, type Sampler, type Scheme, strataOf, type Table } from "@redeal/core";
import { ORIGIN } from "./origin.js";
import { BOTH, concatenate, partOf, sidesOf, strataSeparate } from "./samples.js";
import { append, slice, stack } from "./tables.js";

/** What `result.scheme.resampled` says when no unit holds rows of both groups, so that they vary independently. */
export const APART = "within groups";

function drawsOf({ sample, pool }: Sampler): readonly number[] {
  const strata = strataOf(sample);
  return pool?.draws ?? Array.from(strata.subarray(1), (end, h) => end - strata[h]);
}

function joinDraws(a: Sampler, b: Sampler, sample: Sample): Sampler["draw"] {
  const weights = new Float64Array(strataOf(sample).at(-1) as number);
  const moved = (drawn: Sample, from: Sample): boolean => drawn.rows !== from.rows || drawn.units !== from.units;
  return (random, replicate) => {
    const x = a.draw?.(random, replicate) as Sample;
    const y = b.draw?.(random, replicate) as Sample;
    const table = x.table === a.sample.table ? sample.table : stack(x.table, y.table);
    const units = moved(x, a.sample) || moved(y, b.sample) ? concatenate(x, y, table) : sample;
    return { ...units, table, weights: x.weights && y.weights && append(x.weights, y.weights, weights) };
  };
}

/** One scheme's samplers of two tables, as a sampler of `table`, which stacks them. */
function joinSamplers(a: Sampler, b: Sampler, table: Table): Sampler {
  const sample = concatenate(a.sample, b.sample, table);
  const split = a.sample.table.n;
  const refit = (resample: Sample): Sampler => {
    const x = partOf(resample, slice(resample.table, 0, split), 0);
    const y = partOf(resample, slice(resample.table, split, table.n), split);
    return joinSamplers(a.refit?.(x) as Sampler, b.refit?.(y) as Sampler, resample.table);
  };
  const shared = Object.entries(a.details ?? {}).filter(([key, value]) => b.details?.[key] === value);
  const unsaid = b.diagnostics?.filter(({ code }) => !a.diagnostics?.some((said) => said.code === code));
  return {
    sample,
    pool: (a.pool || b.pool) && {
      sample: concatenate(a.pool?.sample ?? a.sample, b.pool?.sample ?? b.sample, table),
      draws: [...drawsOf(a), ...drawsOf(b)],
    },
    draw: a.draw && joinDraws(a, b, sample),
    refit: a.refit && refit,
    kind: a.kind,
    details: { ...Object.fromEntries(shared), resampled: APART },
    diagnostics: [...(a.diagnostics ?? []), ...(unsaid ?? [])],
  };
}

/**
 * The groups' scheme on their stacked tables. Each group is resampled alone, unless a cluster has rows in both: then
 * clusters are drawn whole from all the data. `fitted` spares fitting the groups again.
 * @internal
 */
export function pairScheme(jobs: readonly Job[], fitted?: readonly Sampler[]): Scheme {
  const [{ scheme, table: first }] = jobs;
  return portable(ORIGIN, "pairScheme", [jobs], {
    name: scheme.name,
    columns: scheme.columns,
    fit(table, columns) {
      // Only a column, such as a cluster id, can tie the rows of one group to those of the other.
      if (scheme.columns?.length) {
        const whole = scheme.fit(table, columns);
        const sides = sidesOf(whole.sample, first.n);
        if (sides.includes(BOTH)) return { ...whole, details: { ...whole.details, resampled: "across groups" } };
        if (strataSeparate(whole.sample, sides)) return { ...whole, details: { ...whole.details, resampled: APART } };
      }
      const [a, b] = fitted ?? jobs.map((job) => scheme.fit(job.table, job.columns));
      return joinSamplers(a, b, table);
    },
  });
}
