import type { Place } from "./context.js";

/** Where in the file each row was, once filters or lists have made that differ from its position. */
export class Places {
  private places: Place[] = [];
  private start = 0;
  private marked = 0;

  /** Notes the next row, kept or dropped. */
  add(place: Place): void {
    this.places.push(place);
  }

  /** The place of the row at a position, unless it has been forgotten. */
  at(position: number): Place | undefined {
    return this.places[position - this.start];
  }

  /** Forgets the batches before the one that ends at `end`, so that memory does not grow. */
  endBatch(end: number): void {
    this.places = this.places.slice(this.marked - this.start);
    [this.start, this.marked] = [this.marked, end];
  }
}
