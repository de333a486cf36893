import { bootstrapAsync, isRedealError, RedealError, type Result } from "@redeal/core";
import { checkLimit, wordsOf } from "@redeal/core/engine";
import { parseColumns, parseTable, type ReadOptions } from "@redeal/io/text";
import type { BootstrapResult } from "@redeal/report";
import { type MethodName, STATISTICS } from "./choices.js";
import { FACTORIES, INTERVALS, optionsOf, wholeNumber } from "./plugins.js";
import type { DataReport, DataRequest, Fit } from "./requests.js";
import { inControls } from "./voice.js";

const MOST_BYTES = 100_000_000;

function readOptionsOf(reading: DataRequest["reading"]): ReadOptions {
  const { missing, header, units, delimiter, quotes, decimal, totals, skip } = reading;
  return {
    missing: missing as ReadOptions["missing"],
    header: header ? header === "names" : undefined,
    units: units ? units === "units" : undefined,
    quotes: quotes ? quotes === "enclose cells" : undefined,
    delimiter: delimiter || undefined,
    decimal: decimal || undefined,
    totals: (totals || undefined) as ReadOptions["totals"],
    skip: skip ? wholeNumber("Lines to skip", skip, 0, 1_000_000) : undefined,
  };
}

/** Keeps each chosen column that the data has, and fills the other places from the first that are left. */
function chooseColumns({ statistic, columns }: DataRequest, names: readonly string[]): string[] {
  const { label, roles } = STATISTICS[statistic];
  const spare = [...new Set(names)].filter((name) => !columns.slice(0, roles.length).includes(name));
  return roles.map((_, i) => {
    const column = names.includes(columns[i]) ? columns[i] : spare.shift();
    if (column !== undefined) return column;
    throw new RedealError("COLUMN_REQUIRED", `${label} needs two columns, and the data has one.`);
  });
}

/** Names the default as "auto (studentized)", to tell it from the method that it chose. */
function labelled(result: Result, asked: MethodName): BootstrapResult {
  const label = (used: string): string => (used === asked ? asked : `${asked} (${used})`);
  return { ...result, terms: result.terms.map((term) => ({ ...term, method: label(term.method) })) };
}

/** Reads the data and fits each method to one set of replicates, reporting as it goes. */
export async function analyse(request: DataRequest, report: (more: DataReport) => void): Promise<void> {
  const { source } = request;
  checkLimit("bytes", new Blob([source]).size, MOST_BYTES, "Use the command line for a file of this size.");
  const text = typeof source === "string" ? source : await source.text();
  if (text.trim() === "") throw new RedealError("EMPTY_DATA", "Paste some numbers or a table, or choose a file.");
  const reading = readOptionsOf(request.reading);
  const listed = parseColumns(text, reading);
  const names = listed.map(({ name }) => name);
  const columns = chooseColumns(request, [
    ...listed.filter(({ numeric }) => numeric).map(({ name }) => name),
    ...names,
  ]);
  report({ names, columns });

  const table = parseTable(text, { ...reading, columns });
  const notes = table.diagnostics.map(({ message, parts }) => wordsOf(parts ?? message, inControls));
  if (table.dropped > 0) notes.push(`Rows left out for a missing value: ${table.dropped}.`);
  const statistic = FACTORIES[request.statistic](...columns);
  const options = optionsOf(request);
  const fits: Fit[] = [];
  const refusals: RedealError[] = [];
  let first: Result | undefined;
  for (const method of request.methods) {
    const interval = INTERVALS[method]();
    try {
      const result = await (first?.intervalAsync(interval) ??
        bootstrapAsync(table.columns, statistic, { ...options, interval }));
      first ??= result;
      fits.push({ method, result: labelled(result, method) });
    } catch (error) {
      if (!isRedealError(error)) throw error;
      refusals.push(error);
      fits.push({ method, refusal: error.message });
    }
    if (first) report({ fits, notes, replicates: first.replicates() });
  }
  if (!first) throw refusals[0];
}
