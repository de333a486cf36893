import { RedealError } from "./errors.js";
import type { Text } from "./wording.js";

/** Sizes past which a run is refused before anything is allocated. */
export const LIMITS = {
  /** Rows of data held in memory. */
  rows: 50_000_000,
  /** Resamples in one run. */
  resamples: 10_000_000,
  /** Numbers that one pass keeps: resamples × terms. */
  storedValues: 100_000_000,
  /** Rows visited by one pass: rows × resamples × inner evaluations. */
  work: 2e12,
} as const;

/** Throws `TOO_LARGE` if `size` is over `limit`. */
export function checkLimit(what: string, size: number, limit: number, remedy: Text): void {
  if (size <= limit) return;
  const [found, most] = [size, limit].map((count) => Math.round(count).toLocaleString("en-US"));
  throw new RedealError("TOO_LARGE", [`This run needs ${found} ${what}, and the limit is ${most}. `, remedy]);
}
