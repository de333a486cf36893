import { binomial } from "./binomial";
import { Form, generate, generateBits, open, resume, seed, setRange, setWideRange, toUniform } from "./generator";
import { BLOCK, DRAWS, OUT, PICKED, REMAINING, STATES, TILES } from "./memory";

/**
 * Makes one replicate's draws from a block of `size` rows and writes them at `to`, padded with the zero row.
 * The block takes its binomial share of the `remaining` draws, `rest` rows being left with it.
 * Returns the number drawn. The caller has set the range and opened the stream.
 */
export function drawBlock(to: usize, size: i32, rest: i32, remaining: i32): i32 {
  const count = size === rest ? remaining : binomial(remaining, <f64>size / <f64>rest);
  inline.always(generate(to, (count + 7) >> 3, Form.Rows));
  v128.store(to + (count << 1), i16x8.splat(<i16>(BLOCK << 4)));
  return count;
}

/** Writes a block's draws to OUT as 32-bit indices counted from `base`, and returns their number. */
export function blockIndices(replicate: i32, size: i32, rest: i32, remaining: i32, base: i32): i32 {
  setRange(size);
  open(replicate);
  const count = drawBlock(DRAWS, size, rest, remaining);
  for (let i = 0; i < count; i += 4) {
    const rows = i32x4.shr_u(v128.load16x4_u(DRAWS + (i << 1)), 4);
    v128.store(OUT + (i << 2), i32x4.add(rows, i32x4.splat(base)));
  }
  return count;
}

const TALLY: usize = OUT + (BLOCK << 4);

function increment(at: usize): void {
  store<i32>(at, load<i32>(at, TALLY) + 1, TALLY);
}

/** Counts a draw toward its row, or toward the cell that TILES gives for it, as an offset in bytes. */
function countDraw(draw: usize, merged: bool): void {
  inline.always(increment(merged ? <usize>load<u16>(draw >> 3, TILES) : draw >> 2));
}

function countDraws(count: i32, merged: bool): void {
  // The padding counts towards a cell past the block.
  for (let at = DRAWS, end = DRAWS + (count << 1); at < end; at += 8) {
    inline.always(countDraw(load<u16>(at), merged));
    inline.always(countDraw(load<u16>(at, 2), merged));
    inline.always(countDraw(load<u16>(at, 4), merged));
    inline.always(countDraw(load<u16>(at, 6), merged));
  }
}

/**
 * Writes how often each row of a block is drawn to OUT, as doubles, and returns the number of draws. With fewer `cells`
 * than rows, it counts by the cells that TILES lists.
 */
export function blockCounts(replicate: i32, size: i32, rest: i32, remaining: i32, cells: i32): i32 {
  setRange(size);
  open(replicate);
  const count = drawBlock(DRAWS, size, rest, remaining);
  memory.fill(TALLY, 0, (cells + 1) << 2);
  if (cells < size) {
    store<u16>(BLOCK << 1, BLOCK << 2, TILES);
    inline.always(countDraws(count, true));
  } else inline.always(countDraws(count, false));
  for (let i = 0; i < cells; i += 2) {
    v128.store(OUT + (i << 3), f64x2.convert_low_i32x4_s(v128.load64_zero(TALLY + (i << 2))));
  }
  return count;
}

/**
 * For `count` replicates from `first`, writes to OUT each heap's binomial share of their REMAINING draws. TILES has the
 * heaps' sizes, and `rest` units are left with the first.
 */
export function heapCounts(first: i32, count: i32, heaps: i32, rest: i32): void {
  for (let r = 0; r < count; r++) seed(first + r, STATES + (r << 6));
  // A replicate's draws wait on one another. Heap by heap, those of several replicates overlap.
  for (let h = 0; h < heaps; h++) {
    const size = load<i32>(h << 2, TILES);
    const share = <f64>size / <f64>rest;
    for (let r = 0; r < count; r++) {
      const remaining = load<i32>(r << 2, REMAINING);
      resume(STATES + (r << 6));
      const drawn = size === rest ? remaining : binomial(remaining, share);
      store<f64>((r * heaps + h) << 3, drawn, OUT);
      store<i32>(r << 2, remaining - drawn, REMAINING);
    }
    rest -= size;
  }
}

/** Writes `count` independent indices below any `size` to OUT, counted from `base`. */
export function wideIndices(replicate: i32, size: u32, count: i32, base: i32): void {
  open(replicate);
  setWideRange(size, base);
  inline.always(generate(OUT, (count + 3) >> 2, Form.Indices));
}

/** Writes to PICKED the doubles of TILES that the `count` indices at OUT point to. */
export function pickValues(count: i32): void {
  for (let at: usize = 0, end: usize = count << 2; at < end; at += 8) {
    const pair = load<u64>(at, OUT) << 3;
    v128.store(at << 1, v128.load64_lane(<usize>(pair >> 32), v128.load64_zero(<usize>pair, TILES), 1, TILES), PICKED);
  }
}

/** Writes `count` uniforms to OUT. */
export function uniforms(replicate: i32, count: i32): void {
  open(replicate);
  generateBits(OUT, (count + 1) >> 1);
  for (let at = OUT, end = OUT + (count << 3); at < end; at += 16) {
    v128.store(at, inline.always(toUniform(v128.load(at))));
  }
}

/** Writes 128 bits of a stream to OUT, to serve as a new key. */
export function words(index: i32): void {
  open(index);
  generateBits(OUT, 2);
  v128.store(OUT, v128.load(OUT, 16));
}
