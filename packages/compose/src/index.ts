/**
 * Statistics made from statistics: together, by group, and as functions of one another. Each term keeps its provenance.
 * @module
 */
export { byGroup, nameIn } from "./by-group.js";
export { bySet, CONTRASTS, type Contrast, contrasted, contrastsOf, type Formulas, ownName } from "./contrasts.js";
export { type Derivable, type DeriveOptions, derive } from "./derive.js";
export { fixedGroups } from "./division.js";
export { domainsOf, withPlaces } from "./domain.js";
export { type Mapped, type Mapping, mapEvaluator, withParents } from "./map.js";
export { checkWhole, type Matched, matchItems, unmatchedIds, wholeItems, widened } from "./pairing.js";
export {
  type Group,
  groupsOfUnits,
  MOST_GROUPS,
  SHARED,
  type Split,
  splitBy,
  stacked,
  strataSeparate,
} from "./split.js";
export { type Parts, type ReadBy, together } from "./together.js";
export { drawsDomains } from "./within.js";
