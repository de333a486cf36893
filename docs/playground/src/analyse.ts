import { bootstrapAsync, isRedealError, RedealError, type Result, type Text } from "@redeal/core";
import { checkLimit, wordsOf } from "@redeal/core/engine";
import { parseColumns, parseTable, type ReadOptions } from "@redeal/io/text";
import type { BootstrapResult } from "@redeal/report";
import { INTERVALS, STATISTICS } from "./offered.js";
import { optionsOf, statisticOf, wholeNumber } from "./plugins.js";
import type { DataReport, DataRequest, Fit } from "./requests.js";
import { inControls } from "./voice.js";

const MOST_BYTES = 100_000_000;

function readOptionsOf(reading: DataRequest["reading"]): ReadOptions {
  const { missing, header, units, delimiter, quotes, decimal, spellings, totals, skip } = reading;
  return {
    missing: missing as ReadOptions["missing"],
    header: header ? header === "names" : undefined,
    units: units ? units === "units" : undefined,
    quotes: quotes ? quotes === "enclose cells" : undefined,
    delimiter: delimiter || undefined,
    decimal: decimal || undefined,
    spellings: (spellings || undefined) as ReadOptions["spellings"],
    totals: (totals || undefined) as ReadOptions["totals"],
    skip: skip ? wholeNumber("Lines to skip", skip, 0, 1_000_000) : undefined,
  };
}

/** Keeps each chosen column that the data has, and fills the other places from the first that are left. */
function chooseColumns({ statistic, columns }: DataRequest, names: readonly string[]): string[] {
  const { title = statistic, columns: reads = {} } = STATISTICS[statistic].descriptor;
  const roles = Object.keys(reads);
  const spare = [...new Set(names)].filter((name) => !columns.slice(0, roles.length).includes(name));
  return roles.map((_, i) => {
    const column = names.includes(columns[i]) ? columns[i] : spare.shift();
    if (column !== undefined) return column;
    throw new RedealError("COLUMN_REQUIRED", `${title} needs ${roles.length} columns, and the data has ${i}.`);
  });
}

/** Names the default as "auto (studentized)", to tell it from the method that it chose. */
function labelled(result: Result, asked: string, say: (text: Text) => string): BootstrapResult {
  const label = (used: string): string => (used === asked ? asked : `${asked} (${used})`);
  const terms = result.terms.map((term) => ({ ...term, method: label(term.method) }));
  const diagnostics = result.diagnostics.map(({ code, message, parts }) => ({ code, message: say(parts ?? message) }));
  return { ...result, terms, diagnostics };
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

  const types = Object.values(STATISTICS[request.statistic].descriptor.columns ?? {});
  // Left to themselves, yes and no would become 1 and 0, and lose the class that was named.
  const asText = Number.isNaN(Number(request.typed.positive ?? 0));
  const asked = columns.map((name, j) => ({ name, type: types[j], asText: asText && types[j] === "class" }));
  const dropped: number[] = [];
  const table = parseTable(text, { ...reading, columns: asked, onDrop: (position) => void dropped.push(position) });
  const say = (words: Text): string => wordsOf(words, inControls(dropped));
  const notes = table.diagnostics.map(({ message, parts }) => say(parts ?? message));
  if (table.dropped > 0) notes.push(`Rows left out for a missing value: ${table.dropped}.`);
  const statistic = statisticOf(request, columns);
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
      fits.push({ method, result: labelled(result, interval.name, say) });
    } catch (error) {
      if (!isRedealError(error)) throw error;
      refusals.push(new RedealError(error.code, say(error.parts)));
      fits.push({ method, refusal: say(error.parts) });
    }
    if (first) report({ fits, notes, replicates: first.replicates() });
  }
  if (!first) throw refusals[0];
}
