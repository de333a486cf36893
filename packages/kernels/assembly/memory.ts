// Memory is fixed scratch space: it never grows, and nothing here outlives a call from JavaScript.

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
