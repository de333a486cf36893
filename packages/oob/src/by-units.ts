import { type Sample, type UnitFitter, unitCount } from "@redeal/core";
import { unitOfRows, unitTotals } from "@redeal/core/engine";
import { SCORES, type Scoring } from "./scoring.js";

/** Four entries a turn, since V8 reloads each array's address on every turn. */
function addTo(totals: Float64Array, at: number, values: Float64Array): void {
  let k = 0;
  for (let to = at | 0; k + 3 < values.length; k = (k + 4) | 0, to = (to + 4) | 0) {
    totals[to] += values[k];
    totals[(to + 1) | 0] += values[(k + 1) | 0];
    totals[(to + 2) | 0] += values[(k + 2) | 0];
    totals[(to + 3) | 0] += values[(k + 3) | 0];
  }
  for (; k < values.length; k++) totals[at + k] += values[k];
}

/**
 * Scores a linear model's squared errors by whole clusters, in O(clusters). A row's errors are linear in the fits'
 * vectors, so each cluster only tallies the sums and products of the vectors of the fits that left it out.
 */
export function byUnits(fitter: UnitFitter, sample: Sample): Scoring {
  const { size, scale } = fitter;
  const [count, { n }] = [unitCount(sample), sample.table];
  const sizes = unitTotals(sample);
  const [vector, moments] = [new Float64Array(size), new Float64Array(1 + size + (size * (size + 1)) / 2).fill(1)];
  const each = moments.length;
  return {
    tally: {
      width: size + count,
      size: count * each,
      batch: 64,
      add(values, at, totals) {
        for (let a = 0, k = 1 + size; a < size; a++) {
          moments[1 + a] = values[at + a];
          for (let b = 0; b <= a; b++) moments[k++] = values[at + a] * values[at + b];
        }
        for (let unit = 0; unit < count; unit++)
          if (values[at + size + unit] === 1) addTo(totals, unit * each, moments);
      },
    },
    score(draw, _fit, converged, out, at) {
      const weights = draw.units?.()?.weights as Float64Array;
      const squares = fitter.squares(vector);
      const tally = at + SCORES.length;
      let all = 0;
      let drawn = 0;
      let drawnRows = 0;
      let left = 0;
      let leftRows = 0;
      for (let unit = 0; unit < count; unit++) {
        const square = Math.max(0, squares[unit]);
        const isOut = Number(weights[unit] === 0);
        all += square;
        drawn += weights[unit] * square;
        drawnRows += weights[unit] * sizes[unit];
        left += isOut * square;
        leftRows += isOut * sizes[unit];
        out[tally + size + unit] = converged ? isOut : 0;
      }
      out.set(vector, tally);
      out[at] = converged ? scale * Math.sqrt(left / leftRows) : Number.NaN;
      out[at + 1] = out[at] * out[at];
      out[at + 2] = leftRows / n;
      out[at + 3] = converged ? scale * scale * (all / n - drawn / drawnRows) : Number.NaN;
      out[at + 4] = converged ? scale * scale * (all / n) : Number.NaN;
    },
    byRow(totals) {
      const rows = new Float64Array(3 * n);
      const owners = unitOfRows(sample);
      // In the table's order, which is that of memory.
      for (let row = 0; row < n; row++) {
        const unit = owners[row];
        const values = fitter.row(row);
        let error = 0;
        let square = 0;
        for (let a = 0, k = unit * each + 1 + size; a < size; a++) {
          let inner = 0;
          for (let b = 0; b < a; b++) inner += values[b] * totals[k++];
          square += values[a] * (2 * inner + values[a] * totals[k++]);
          error += values[a] * totals[unit * each + 1 + a];
        }
        rows[3 * row] = totals[unit * each];
        rows[3 * row + 1] = scale * error;
        rows[3 * row + 2] = scale * scale * Math.max(0, square);
      }
      return rows;
    },
  };
}
