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
