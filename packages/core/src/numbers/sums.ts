// Four entries a turn run several times as fast, since V8 reloads an array's address on every turn.

/** The sum of the values from `start` up to `end`. */
export function sumOf(values: Float64Array, start = 0, end = values.length): number {
  let total = 0;
  let i = start;
  for (; i + 3 < end; i += 4) total += values[i] + values[i + 1] + (values[i + 2] + values[i + 3]);
  for (; i < end; i++) total += values[i];
  return total;
}

/** Sets each entry of `out`, from `start` up to `end`, to that of `values` times `factor`, plus `shift`. Returns `out`. */
export function rescaleInto(
  values: Float64Array,
  factor: number,
  shift: number,
  out: Float64Array,
  start = 0,
  end = values.length,
): Float64Array {
  let i = start;
  for (; i + 3 < end; i += 4) {
    out[i] = values[i] * factor + shift;
    out[i + 1] = values[i + 1] * factor + shift;
    out[i + 2] = values[i + 2] * factor + shift;
    out[i + 3] = values[i + 3] * factor + shift;
  }
  for (; i < end; i++) out[i] = values[i] * factor + shift;
  return out;
}

/** Whether no value is NaN or infinite. */
export function allFinite(values: Float64Array): boolean {
  return Number.isFinite(sumOf(values)) || values.every(Number.isFinite);
}

/** How many of the values are 1, if all the others are 0. */
export function onesAmong(values: Float64Array): number | undefined {
  const stray = (value: number): number => Math.abs(value - value * value);
  let ones = 0;
  let strays = 0;
  let i = 0;
  for (; i + 3 < values.length && strays === 0; i += 4) {
    ones += values[i] + values[i + 1] + (values[i + 2] + values[i + 3]);
    strays += stray(values[i]) + stray(values[i + 1]) + (stray(values[i + 2]) + stray(values[i + 3]));
  }
  for (; i < values.length && strays === 0; i++) {
    ones += values[i];
    strays += stray(values[i]);
  }
  return strays === 0 ? ones : undefined;
}
