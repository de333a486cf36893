// Memory is fixed scratch space: it never grows, and nothing below COUNTS outlives a call from JavaScript.

/** Rows that are drawn from at once. A block's pair of features fits the first-level cache. */
export const BLOCK: i32 = 2048;
/** Bytes of one tile: two features for each row of a block, then a row of zeros that pads draws. */
export const TILE: i32 = (BLOCK + 4) * 16;
export const MAX_TILES: i32 = 32;
export const MAX_BATCH: i32 = 1024;

/** For each replicate of a batch, the draws that later blocks still have to supply. */
export const REMAINING: usize = 0x10000;
/** For each replicate of a batch, where its draws end in DRAWS. */
export const ENDS: usize = 0x12000;
/** Draws within a block, as 16-bit byte offsets into a tile. */
export const DRAWS: usize = 0x14000;
/** For each replicate of a batch, the state of its stream. */
export const STATES: usize = 0x30000;
export const TILES: usize = 0x40000;
export const OUT: usize = 0x180000;
export const PICKED: usize = OUT + 0x20000;

/** The most rows for the rank kernels, whose three regions do outlive a call: see `src/ranked.ts`. */
export const MOST_RANKED: i32 = 131072;
/** How often each place is drawn; what is known of each; and running totals, or ranks. */
export const COUNTS: usize = 0x400000;
export const KNOWN: usize = 0x490000;
export const TOTALS: usize = 0x620000;
