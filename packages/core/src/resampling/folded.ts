import type { Tally } from "../contracts/forms.js";
import { mostRows, type Steps, type Task } from "../contracts/steps.js";

/**
 * A task whose rows end with a tally, as one whose row `i` is batch `i` of the first `count`: those rows without their
 * tallies, and then the tallies' totals. The batches are fixed, so the totals have the same bits wherever they are made.
 */
export function folded(task: Task, tally: Tally, batch: number, count: number): Task {
  const kept = task.width - tally.width;
  const width = batch * kept + tally.size;
  const most = Math.min(batch, mostRows(task, 2 ** 12));
  const rows = new Float64Array(most * task.width);
  return {
    width,
    *fill(start, end, out): Steps<void> {
      for (let b = start, at = 0; b < end; b++, at += width) {
        const totals = out.subarray(at + batch * kept, at + width);
        for (let first = b * batch, last = Math.min(count, first + batch), to = at; first < last; first += most) {
          const length = Math.min(most, last - first);
          yield* task.fill(first, first + length, task.overwrites ? rows : rows.fill(0));
          for (let r = 0; r < length; r++) {
            for (let j = 0; j < kept; j++) out[to++] = rows[r * task.width + j];
            tally.add(rows, r * task.width + kept, totals);
          }
        }
      }
    },
  };
}
