import type { Row } from "./cells.js";
import type { Collector } from "./collector.js";
import { SAMPLE_ROWS } from "./options.js";
import { checkWidth, filterRequests, findColumns } from "./select.js";

/** A column of a Parquet or Arrow file, or a field that is nested in one. */
export interface Leaf {
  /** The names from the file's column down. */
  readonly path: readonly string[];
  /** Turns a stored value that is not null into a cell. */
  readonly cell: (value: never) => unknown;
}

const nameOf = ({ path }: Leaf): string => path.join(".");

/** Turns a file that is stored by columns into rows, a group at a time. */
export class Columnar {
  /** The leaves that have to be read. */
  readonly leaves: readonly Leaf[];
  private rows = 0;

  constructor(
    all: readonly Leaf[],
    private readonly collector: Collector,
  ) {
    checkWidth(all.length);
    const { settings } = collector.context;
    const columns = [...settings.columns, ...filterRequests(settings)];
    const wanted = new Set(findColumns(columns, all.map(nameOf), settings.whereNamed).map(({ index }) => index));
    this.leaves = settings.rest ? all : all.filter((_, index) => wanted.has(index));
    collector.context.unit = "row";
  }

  /** Adds `count` rows. `columns` has, for each leaf, the values of the file's column that holds it. */
  add(columns: readonly ArrayLike<unknown>[], count: number): void {
    const { leaves, collector } = this;
    const row = (i: number): Row =>
      leaves.map(({ path, cell }, j) => {
        let value = columns[j][i];
        for (let k = 1; k < path.length; k++) value = (value as Record<string, unknown> | null)?.[path[k]];
        return value === null || value === undefined ? null : cell(value as never);
      });
    if (this.rows === 0 && count > 0) {
      const sample = Array.from({ length: Math.min(count, SAMPLE_ROWS) }, (_, i) => row(i));
      collector.begin(leaves.map(nameOf), sample);
    }
    for (let i = 0; i < count; i++) collector.add(row(i), ++this.rows);
  }
}
