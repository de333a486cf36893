import type { DataType, Field } from "@uwdata/flechette";
import { Duration } from "./cells.js";
import type { Collector } from "./collector.js";
import { Columnar, type Leaf } from "./columnar.js";
import { decimalCell, instantCell, plainCell } from "./stored.js";

type Flechette = typeof import("@uwdata/flechette");

function cellOf(type: DataType, arrow: Flechette): Leaf["cell"] {
  const { Type } = arrow;
  // A unit of time counts up from seconds, in thousands.
  switch (type.typeId) {
    case Type.Dictionary:
      return cellOf(type.dictionary, arrow);
    case Type.Decimal:
      return (unscaled: bigint | number) => decimalCell(BigInt(unscaled), type.scale);
    case Type.Date:
      return (milliseconds: number) => instantCell(BigInt(milliseconds), 3);
    case Type.Timestamp:
      return (ticks: bigint) => instantCell(ticks, 3 * type.unit);
    case Type.Duration:
    case Type.Time:
      return (ticks: bigint | number) => new Duration(Number(ticks) / 1000 ** type.unit);
    default:
      return plainCell;
  }
}

function leavesOf(fields: readonly Field[], arrow: Flechette, above: readonly string[] = []): Leaf[] {
  return fields.flatMap(({ name, type }) => {
    const path = [...above, name];
    if (type.typeId === arrow.Type.Struct) return leavesOf(type.children, arrow, path);
    return [{ path, cell: cellOf(type, arrow), ...(type.typeId === arrow.Type.Duration && { duration: true }) }];
  });
}

/** The durations in an Arrow schema, which a Parquet file carries because it has no such type of its own. */
export async function durationsIn(schema: Uint8Array): Promise<Leaf[]> {
  const arrow = await import("@uwdata/flechette");
  return leavesOf(arrow.tableFromIPC(schema).schema.fields, arrow).filter((leaf) => "duration" in leaf);
}

/** Reads Feather, or an Arrow file or stream, and pauses after each of its batches. */
export async function* readArrow(bytes: Uint8Array, collector: Collector): AsyncGenerator<void> {
  const [arrow, { default: lz4 }, { decompressZstd }] = await Promise.all([
    import("@uwdata/flechette"),
    import("lz4js"),
    import("hyparquet-compressors"),
  ]);
  const decoders = [
    [arrow.CompressionType.LZ4_FRAME, lz4.decompress],
    [arrow.CompressionType.ZSTD, (frame: Uint8Array, size: number) => decompressZstd(frame, new Uint8Array(size))],
  ] as const;
  // The codecs are global, and the program may have set its own.
  for (const [type, decode] of decoders) {
    if (!arrow.getCompressionCodec(type)) arrow.setCompressionCodec(type, { decode } as never);
  }
  const table = arrow.tableFromIPC(bytes, { useBigInt: true, useBigIntTimestamp: true, useDecimalInt: true });
  const columnar = new Columnar(leavesOf(table.schema.fields, arrow), collector);
  const columns = columnar.leaves.map(({ path }) => table.getChild(path[0]));
  for (const [k, { length }] of (table.children[0]?.data ?? []).entries()) {
    const values = columns.map(({ data }) => [...data[k]]);
    columnar.add(values, length);
    yield;
  }
}
