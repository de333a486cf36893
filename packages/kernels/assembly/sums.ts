import { drawBlock } from "./draws";
import { resume, seed, setRange } from "./generator";
import { DRAWS, ENDS, OUT, REMAINING, STATES, TILE, TILES } from "./memory";

/**
 * Adds up the drawn rows of one tile, or of two, for the replicates from `first` to `last`. A feature is summed in
 * the same order either way, so its bits do not depend on which other features a pass asks for.
 */
function gather(first: i32, last: i32, tile: usize, both: bool, out: usize, stride: usize): void {
  for (let r = first, from = DRAWS; r < last; r++) {
    let a0 = f64x2.splat(0);
    let a1 = a0;
    let b0 = a0;
    let b1 = a0;
    for (const to = load<usize>(r << 2, ENDS); from < to; from += 8) {
      const early = load<u32>(from);
      const late = load<u32>(from, 4);
      const r0 = tile + (early & 0xffff);
      const r1 = tile + (early >>> 16);
      const r2 = tile + (late & 0xffff);
      const r3 = tile + (late >>> 16);
      a0 = f64x2.add(a0, f64x2.add(v128.load(r0, TILES), v128.load(r1, TILES)));
      a1 = f64x2.add(a1, f64x2.add(v128.load(r2, TILES), v128.load(r3, TILES)));
      if (both) {
        b0 = f64x2.add(b0, f64x2.add(v128.load(r0, TILES + TILE), v128.load(r1, TILES + TILE)));
        b1 = f64x2.add(b1, f64x2.add(v128.load(r2, TILES + TILE), v128.load(r3, TILES + TILE)));
      }
    }
    const at = out + r * stride;
    v128.store(at, f64x2.add(v128.load(at), f64x2.add(a0, a1)));
    if (both) v128.store(at, f64x2.add(v128.load(at, 16), f64x2.add(b0, b1)), 16);
  }
}

/** Exported, like `gatherTwo`, only to keep it out of line, where V8 holds the whole loop in registers. */
export function gatherOne(first: i32, last: i32, tile: usize, out: usize, stride: usize): void {
  // The first tile, which is all that a mean needs, is spared an addition for each draw.
  if (tile) inline.always(gather(first, last, tile, false, out, stride));
  else inline.always(gather(first, last, 0, false, out, stride));
}

export function gatherTwo(first: i32, last: i32, tile: usize, out: usize, stride: usize): void {
  inline.always(gather(first, last, tile, true, out, stride));
}

/** For `count` replicates from `first`, draws from one block and adds the sums of its `tiles` to OUT. */
export function blockSums(first: i32, count: i32, size: i32, rest: i32, tiles: i32): void {
  setRange(size);
  // Seeding is a long chain of dependent steps. In a loop of their own, the chains overlap.
  for (let r = 0; r < count; r++) inline.always(seed(first + r, STATES + (r << 6)));
  // With many tiles, several replicates are drawn ahead so that a tile serves them all while it is in cache.
  const ahead: usize = DRAWS + (tiles > 2 ? 0x8000 : 0x400);
  for (let done = 0; done < count; ) {
    let last = done;
    for (let at = DRAWS; last < count && at < ahead; last++) {
      const remaining = load<i32>(last << 2, REMAINING);
      inline.always(resume(STATES + (last << 6)));
      const drawn = inline.always(drawBlock(at, size, rest, remaining));
      store<i32>(last << 2, remaining - drawn, REMAINING);
      at += ((drawn + 3) & ~3) << 1;
      store<usize>(last << 2, at, ENDS);
    }
    for (let t = 0; t < tiles; t += 2) {
      if (t + 1 < tiles) gatherTwo(done, last, t * TILE, OUT + (t << 4), tiles << 4);
      else gatherOne(done, last, t * TILE, OUT + (t << 4), tiles << 4);
    }
    done = last;
  }
}
