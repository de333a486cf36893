import { atPlace, exponentOf } from "./digits.js";
import type { Domain } from "./scales.js";
import { largest } from "./text.js";

/** Round values along an axis that is `room` characters long, each with its label: as many as fit, up to `most`. */
export function ticksOf([low, high]: Domain, room: number, most = 8): Map<number, string> {
  const scale = Math.max(Math.abs(low), Math.abs(high));
  const length = high / 2 - low / 2;
  const first = exponentOf(Math.max(length / most, scale * Number.EPSILON, 1e-320));
  let ticks = new Map<number, string>();
  for (let place = first; place <= first + 2; place++) {
    for (const multiple of [1, 2, 5]) {
      const step = Number(`${multiple}e${place}`);
      const start = Math.ceil(low / step);
      const size = Math.floor(high / step) - start + 1;
      if (!(size > 0)) return ticks;
      const labels = Array.from({ length: size }, (_, i) => atPlace((start + i) * step, place, scale));
      ticks = new Map(labels.map((label) => [Number(label), label]));
      const needed = largest(labels.map((label) => label.length)) + 2;
      if (size <= most && (room * step) / 2 / length >= needed) return ticks;
    }
  }
  return ticks;
}

/** {@link ticksOf} for an axis of logarithms to base 10. The labels are the values themselves. */
export function logTicksOf([low, high]: Domain, room: number): Map<number, string> {
  const [first, last] = [Math.max(-307, Math.floor(low)), Math.min(307, Math.ceil(high))];
  const multiples = high - low > 2.5 ? [1] : [1, 2, 5];
  const values =
    high - low < 0.8
      ? [...ticksOf([10 ** low, 10 ** high], room).keys()]
      : Array.from({ length: last - first + 1 }, (_, k) => multiples.map((m) => Number(`${m}e${first + k}`))).flat();
  const ticks: [number, string][] = [];
  // From 1 outwards, so that it is never the one to give way.
  for (const value of values.toSorted((a, b) => Math.abs(Math.log(a)) - Math.abs(Math.log(b)))) {
    const [at, label] = [Math.log10(value), value < 1e-4 || value >= 1e6 ? value.toExponential() : String(value)];
    const clear = ([other, text]: [number, string]): boolean =>
      (room * Math.abs(at - other)) / (high - low) >= (label.length + text.length) / 2 + 2;
    if (at >= low && at <= high && ticks.every(clear)) ticks.push([at, label]);
  }
  return new Map(ticks.sort(([a], [b]) => a - b));
}
