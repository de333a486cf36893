import type { ColumnData, ParquetParsers, SchemaElement, SchemaTree } from "hyparquet";
import { durationsIn } from "./arrow.js";
import { Duration } from "./cells.js";
import type { Collector } from "./collector.js";
import { Columnar, type Leaf } from "./columnar.js";
import { decimalCell, instantCell, plainCell } from "./stored.js";

/** The library's own parsers round to milliseconds. */
const PARSERS: Partial<ParquetParsers> = {
  dateFromDays: (days) => instantCell(BigInt(days) * 86_400n, 0),
  timestampFromMilliseconds: (ticks) => instantCell(ticks, 3),
  timestampFromMicroseconds: (ticks) => instantCell(ticks, 6),
  timestampFromNanoseconds: (ticks) => instantCell(ticks, 9),
};
const PER_SECOND: Readonly<Record<string, number>> = { MILLIS: 1e3, MICROS: 1e6, NANOS: 1e9 };

/** A decimal's digits are an integer, or else big-endian bytes. */
function unscaled(value: Uint8Array | bigint | number): bigint {
  if (typeof value !== "object") return BigInt(value);
  return BigInt.asIntN(8 * value.length, BigInt(`0x0${Buffer.from(value).toString("hex")}`));
}

/** Months, days and milliseconds. Months differ in length, so with any it is no number. */
function interval(bytes: Uint8Array): Duration | string {
  const [months, days, milliseconds] = [0, 4, 8].map((at) => Buffer.from(bytes).readUInt32LE(at));
  const seconds = 86_400 * days + milliseconds / 1000;
  return months === 0 ? new Duration(seconds) : `${months} months and ${seconds} seconds`;
}

function cellOf({ converted_type: converted, logical_type: logical, scale = 0 }: SchemaElement): Leaf["cell"] {
  if (logical?.type === "DECIMAL") return (value) => decimalCell(unscaled(value), logical.scale);
  if (converted === "DECIMAL") return (value) => decimalCell(unscaled(value), scale);
  if (converted === "INTERVAL") return interval;
  const perSecond = PER_SECOND[logical?.type === "TIME" ? logical.unit : (converted?.split("TIME_")[1] ?? "")];
  return perSecond ? (ticks) => new Duration(Number(ticks) / perSecond) : plainCell;
}

function leavesOf({ children }: SchemaTree): Leaf[] {
  return children.flatMap((child) => {
    const { element, path } = child;
    const marked = element.converted_type ?? element.logical_type;
    const struct = child.children.length > 0 && !marked && element.repetition_type !== "REPEATED";
    return struct ? leavesOf(child) : [{ path, cell: cellOf(element) }];
  });
}

/** The library rounds a decimal to a double and refuses an interval, so it is asked for what they store. */
const asStored = (element: SchemaElement): SchemaElement =>
  /DECIMAL|INTERVAL/.test(element.converted_type ?? "") ? { ...element, converted_type: undefined } : element;

/** Reads a Parquet file, from its path or its bytes, and pauses after each row group. */
export async function* readParquet(source: string | ArrayBuffer, collector: Collector): AsyncGenerator<void> {
  const [parquet, { compressors }] = await Promise.all([import("hyparquet"), import("hyparquet-compressors")]);
  const file = typeof source === "string" ? await parquet.asyncBufferFromFile(source) : source;
  const written = await parquet.parquetMetadataAsync(file);
  const schema = written.key_value_metadata?.find(({ key }) => key === "ARROW:schema")?.value;
  const durations = schema ? await durationsIn(new Uint8Array(Buffer.from(schema, "base64"))) : [];
  const typed = new Map(durations.map((leaf) => [leaf.path.join("\0"), leaf]));
  const leaves = leavesOf(parquet.parquetSchema(written)).map((leaf) =>
    leaf.cell === plainCell ? (typed.get(leaf.path.join("\0")) ?? leaf) : leaf,
  );
  const columnar = new Columnar(leaves, collector);
  const columns = [...new Set(columnar.leaves.map(({ path }) => path[0]))];
  const metadata = { ...written, schema: written.schema.map(asStored) };
  const options = { file, metadata, columns, compressors, utf8: false, parsers: PARSERS as ParquetParsers };

  let rowStart = 0;
  for (const group of metadata.row_groups) {
    const count = Number(group.num_rows);
    if (count === 0) continue;
    const values = new Map(columns.map((name) => [name, new Array<unknown>(count)]));
    const onChunk = ({ columnName, columnData, rowStart: first }: ColumnData): void => {
      const column = values.get(columnName) as unknown[];
      for (let i = 0; i < columnData.length; i++) column[first - rowStart + i] = columnData[i];
    };
    await parquet.parquetRead({ ...options, rowStart, rowEnd: rowStart + count, onChunk });
    const held = columnar.leaves.map(({ path }) => values.get(path[0]) as unknown[]);
    columnar.add(held, count);
    rowStart += count;
    yield;
  }
}
