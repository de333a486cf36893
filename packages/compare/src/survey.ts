import { byGroup, domainsOf, drawsDomains, fixedGroups, withPlaces } from "@redeal/compose";
import type { Scheme } from "@redeal/core";
import { samplerOf } from "@redeal/core/engine";
import type { Groups, Reading } from "./groups.js";
import { GROUP, stack, unstack } from "./tables.js";

/**
 * The groups, and the scheme for each pair of them. Parts of one weighted data set are a survey's domains, and a pair is
 * drawn as part of the whole design. Any other groups are an experiment's or separate samples, whose sizes were fixed.
 */
export function underDesign(design: Groups, reading: Reading, oneDataSet: boolean): [Groups, Scheme] {
  const { groups, columns, paired, items } = design;
  const { statistic, weight, key, scheme: given } = reading;
  const scheme = items ?? given;
  if (weight === undefined || !(oneDataSet || paired || items)) return [design, fixedGroups(scheme)];
  if (paired || items || groups.length === 2) return [design, scheme];
  const table = stack(groups);
  const job = { statistic: byGroup(GROUP, statistic), scheme, key, table, columns: [...columns, GROUP] };
  if (!drawsDomains(samplerOf(job))) return [design, scheme];
  return [{ ...design, groups: unstack(withPlaces(table), groups) }, domainsOf(scheme, table, columns)];
}
