import { centre, type Random } from "@redeal/core";
import type { Averaging } from "./averaging.js";
import type { NamedLoss } from "./losses.js";
import { SCORES, type Scoring } from "./scoring.js";

/** Up to this many draws are dealt one by one. */
const FEW_DRAWS = 32;

/**
 * How many of `copies` equal rows get none of their `draws`. Past a few, it is rounded from the normal score `z`, with the
 * exact mean and variance.
 *
 * @see Johnson & Kotz (1977), *Urn Models and Their Application*, §3.1.
 */
function undrawn(copies: number, draws: number, logs: Float64Array, z: number, random: Random): number {
  // Fractional weights reach every row.
  if (!Number.isInteger(draws)) return 0;
  let left = copies;
  if (draws <= FEW_DRAWS) {
    for (let k = 0; k < draws; k++) left -= Number(k === 0 || random.next() * copies < left);
    return left;
  }
  const mean = copies * Math.exp(draws * logs[0]);
  const variance = mean + mean * mean * Math.expm1(draws * logs[1] + logs[0]);
  left = Math.round(mean + z * Math.sqrt(Math.max(0, variance - 1 / 12)));
  return Math.max(0, Math.min(copies - 1, left)) || 0;
}

/** Scores one row of each kind, which stands for so many `copies`. Equal rows share their totals equally. */
export function byKinds(y: Float64Array, loss: NamedLoss, copies: Int32Array, averaging?: Averaging): Scoring {
  const [{ scale }, normals] = [centre(y), new Float64Array(y.length)];
  const logs = Array.from(copies, (count) =>
    Float64Array.of(Math.log1p(-1 / count), Math.log1p(-1 / (count - 1) ** 2)),
  );
  const n = copies.reduce((sum, count) => sum + count);
  return {
    tally: {
      width: 3 * y.length,
      size: 3 * y.length,
      batch: 64,
      add(values, at, totals) {
        for (let k = 0; k < totals.length; k++) totals[k] += values[at + k];
      },
    },
    score(draw, fit, _converged, out, at) {
      const [weights, predictions, tally] = [draw.weights(), fit.predict(), at + SCORES.length];
      let valid = true;
      for (let k = 0; k < y.length; k++) valid &&= Number.isFinite(predictions[k]);
      draw.random.fill(normals, "normals");
      let all = 0;
      let drawn = 0;
      let drawnRows = 0;
      let left = 0;
      let leftSquares = 0;
      let leftRows = 0;
      for (let k = 0; k < y.length; k++) {
        const unseen = undrawn(copies[k], weights[k], logs[k], normals[k], draw.random);
        const error = valid ? y[k] - predictions[k] : 0;
        const own = valid ? loss.of(y[k], predictions[k]) : 0;
        const share = valid ? unseen / copies[k] : 0;
        all += copies[k] * own;
        drawn += weights[k] * own;
        drawnRows += weights[k];
        left += unseen * own;
        leftSquares += unseen * (error / scale) * (error / scale);
        leftRows += unseen;
        out[tally + 3 * k] = share;
        out[tally + 3 * k + 1] = share * (averaging ? y[k] - averaging.to(y[k] - error) : error);
        out[tally + 3 * k + 2] = share * own;
      }
      out[at] = valid ? scale * Math.sqrt(leftSquares / leftRows) : Number.NaN;
      out[at + 1] = valid ? left / leftRows : Number.NaN;
      out[at + 2] = leftRows / n;
      out[at + 3] = valid ? all / n - drawn / drawnRows : Number.NaN;
      out[at + 4] = valid ? all / n : Number.NaN;
    },
    byRow: (totals) => totals,
  };
}
