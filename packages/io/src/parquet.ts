import type { ColumnData } from "hyparquet";
import type { Row } from "./cells.js";
import type { Collector } from "./collector.js";
import { SAMPLE_ROWS } from "./options.js";
import { checkWidth, findColumns } from "./select.js";

/** Reads a Parquet file, from its path or its bytes, and pauses after each row group. */
export async function* readParquet(source: string | ArrayBuffer, collector: Collector): AsyncGenerator<void> {
  const [parquet, { compressors }] = await Promise.all([import("hyparquet"), import("hyparquet-compressors")]);
  const file = typeof source === "string" ? await parquet.asyncBufferFromFile(source) : source;
  const metadata = await parquet.parquetMetadataAsync(file);
  const all = parquet.parquetSchema(metadata).children.map(({ element }) => element.name);
  checkWidth(all.length);
  const { settings } = collector.context;
  const columns = settings.rest ? all : [...new Set(findColumns(settings.columns, all).map(({ name }) => name))];
  collector.context.unit = "row";

  let rowStart = 0;
  for (const group of metadata.row_groups) {
    const count = Number(group.num_rows);
    if (count === 0) continue;
    const values = new Map(columns.map((name) => [name, new Array<unknown>(count)]));
    const onChunk = ({ columnName, columnData, rowStart: first }: ColumnData): void => {
      const column = values.get(columnName) as unknown[];
      for (let i = 0; i < columnData.length; i++) column[first - rowStart + i] = columnData[i];
    };
    await parquet.parquetRead({ file, metadata, columns, compressors, rowStart, rowEnd: rowStart + count, onChunk });
    const cells = [...values.values()];
    const row = (i: number): Row => cells.map((column) => column[i]);
    if (rowStart === 0) {
      const sample = Array.from({ length: Math.min(count, SAMPLE_ROWS) }, (_, i) => row(i));
      collector.begin(columns, sample);
    }
    for (let i = 0; i < count; i++) collector.add(row(i), rowStart + i + 1);
    rowStart += count;
    yield;
  }
}
