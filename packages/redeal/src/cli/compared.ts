// Workers import this module by its address, so it is loaded only by import(), which keeps it a file of its own.

import { type Contrast, compareAsync } from "@redeal/compare";
import { type Interval, type Origin, portable, type Statistic } from "@redeal/core";
import type { Procedure } from "@redeal/coverage";

/** Where this module is. */
export const ORIGIN: Origin = { id: "redeal", url: import.meta.url };

/** What `redeal compare --group group` does, as a method whose coverage can be measured. */
export function compared(statistic: Statistic, interval: Interval, contrast?: Contrast): Procedure {
  return portable<Procedure>(ORIGIN, "compared", [statistic, interval, contrast], (sample, options) =>
    compareAsync(sample, statistic, { ...options, group: "group", interval, contrast }),
  );
}
