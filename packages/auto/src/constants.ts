// The default's constants that no source gives. `npm run fit` sets them, on the tuning half of the trial set.

/** A sample of this many units is half trusted for its skew. */
export const SKEW_PRIOR = 2;
/** How much more skew the long end allows for, when what is seen may be chance. */
export const LONGER = 0.5;
/** How much less the short end then relies on. */
export const SHORTER = 0.7;
/** How many units a textbook's model counts for, unless it says. */
export const WORTH = 3;
