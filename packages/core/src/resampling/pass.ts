import { CORE, portable } from "../contracts/recipe.js";
import type { Job } from "../contracts/statistic.js";
import type { Steps, Task } from "../contracts/steps.js";
import { unitCount } from "../data/sample.js";
import { folded } from "./folded.js";
import { Deletions } from "./jackknife.js";
import { Resampler, statisticFailed } from "./resampler.js";

/** A table of numbers that an interval can ask a run for. Mark it {@link portable} to let it run on workers. */
export interface Pass {
  /** A run computes each name once, so it must include any parameters. */
  readonly name: string;
  /** If each row holds just the terms on some sample: a pass with the same rows, which nothing overwrites. */
  ofTerms?(): Pass;
  /** Makes the task that fills its rows. */
  open(resampler: Resampler): PassTask;
}

/** A pass, ready to fill. */
export interface PassTask extends Task {
  /** Default: one row for each resample. */
  readonly rows?: number;
  /** About how many units one row visits, for refusing hopeless jobs. */
  readonly cost: number;
  /** Set if each row starts with that resample's replicate and ends with its tally. */
  readonly replicates?: boolean;
}

/** What a worker rebuilds. With a `count` of rows, they come in the batches of their tally. @internal */
export function passTask(job: Job, pass: Pass, count?: number): Task {
  const resampler = Resampler.open(job);
  const [task, { tally }] = [pass.open(resampler), resampler];
  return count && tally?.batch ? folded(task, tally, tally.batch, count) : task;
}

/** About how many units or rows one evaluation visits. */
export function costOf({ sampler, sumsPath, job }: Resampler): number {
  if (!sumsPath) return job.table.n;
  return Math.min(
    unitCount(sampler.sample),
    sumsPath.strata.reduce((units, { urn }) => units + urn.size, 0),
  );
}

/** The statistic on each resample. @internal */
export function replicatePass(): Pass {
  return portable(CORE, "replicatePass", [], {
    name: "replicates",
    ofTerms: replicatePass,
    open: (resampler) => ({
      width: resampler.rowWidth,
      cost: resampler.route?.cost ?? costOf(resampler),
      replicates: true,
      overwrites: true,
      fill: (start, end, out) => resampler.fill(start, end, out),
    }),
  });
}

/** A quick deletion may take terms² products. With more than this many in all, they are worth reporting and sharing out. */
const BRIEF = 5e8;

/** The statistic without each unit of the data, or each of about `most` groups of them. @internal */
export function deletionPass(most: number, name = "deletions"): Pass {
  return portable(CORE, "deletionPass", [most, name], {
    name: `${name}(${most})`,
    ofTerms: () => deletionPass(most),
    open(resampler) {
      const deletions = new Deletions(resampler, most).of(resampler.sampler.sample, -1);
      const products = resampler.width ** 2;
      return {
        width: resampler.width,
        rows: deletions.count,
        cost: deletions.quick ? Number(deletions.count * products > BRIEF) * products : resampler.job.table.n,
        *fill(start, end, out): Steps<void> {
          try {
            yield* deletions.fill(start, end, out);
          } catch (error) {
            throw statisticFailed(
              resampler.job.statistic,
              "on the data with some rows left out (the jackknife)",
              error,
            );
          }
        },
      };
    },
  });
}
