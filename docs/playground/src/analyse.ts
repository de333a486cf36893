import { bootstrapByAsync, compareAsync } from "@redeal/compare";
import { bootstrapAsync, type Interval, isRedealError, type Progress, RedealError, type Result } from "@redeal/core";
import { type ColumnRequest, type FileTable, parseColumns, parseTable } from "@redeal/io/text";
import { regressAsync } from "@redeal/oob";
import { withMethods } from "@redeal/report";
import { withGaps } from "../../../packages/redeal/src/cli/gaps.js";
import { choose } from "./choose.js";
import { draftOf, readOptionsOf } from "./data-plan.js";
import { STATISTICS } from "./offered.js";
import { given, isNumeral, optionsIn, type Plan, type Use } from "./plan.js";
import { present } from "./present.js";
import type { Advice, DataSettings, Report } from "./requests.js";
import { adviceOf } from "./voice.js";

/** Milliseconds between reports of progress. */
const PACE = 100;
/** A menu of baselines stops here. */
const MOST_GROUPS = 1000;

const CALLS = {
  bootstrap: bootstrapAsync,
  bootstrapBy: bootstrapByAsync,
  compare: compareAsync,
  regress: regressAsync,
};

/** Turns labels that are all numbers into numbers, as the CLI does, so that 5 comes before 10. Gives what was read. */
function numberLabels({ columns }: FileTable, requests: readonly ColumnRequest[]): (ColumnRequest | string)[] {
  return requests.map((request) => {
    const { name, type } = request;
    const cells = columns[name];
    if (type === "number" || (type === "infer" && !Array.isArray(cells))) return name;
    if ((type !== "label" && type !== "id") || !Array.isArray(cells) || !cells.every(isNumeral)) return request;
    columns[name] = Float64Array.from(cells, Number);
    return name;
  });
}

/** The name under which the command reads the data. A link can say anything here, and it names a download. */
const fileOf = (file: string, { format }: FileTable): string =>
  /^[^/\\\p{C}]{1,200}\.(csv|tsv|txt|json|jsonl)$/iu.test(file) ? file : `data.${format}`;

/** With no header, the columns may be one list that was wrapped over several lines. */
function unusedColumns(names: readonly string[], used: readonly string[]): Advice[] {
  if (names.length <= used.length || !names.every((name) => /^column\d+$/.test(name))) return [];
  return [
    adviceOf(
      `The data was read as ${names.length} columns with no names, and only ${used.join(" and ")} was used. ` +
        "If it is one list of numbers, put it on one line, or one number on each line.",
    ),
  ];
}

/** Fits each method to one set of replicates. One that refuses is left out, unless all do. */
async function fit(plan: Plan, data: object, onProgress: (progress: Progress) => void) {
  const call = CALLS[plan.call as keyof typeof CALLS] as (...args: unknown[]) => Promise<Result>;
  const leading = plan.statistic ? [data, plan.statistic.make()] : [data];
  const [results, methods, refusals]: [Result[], Use[], [string, RedealError][]] = [[], [], []];
  for (const method of plan.methods) {
    const interval = method.make() as Interval;
    try {
      const next = results[0]?.intervalAsync(interval, { onProgress });
      results.push(await (next ?? call(...leading, { ...optionsIn(plan), interval, onProgress })));
      methods.push(method);
    } catch (error) {
      if (!isRedealError(error)) throw error;
      refusals.push([method.descriptor.name, error]);
    }
  }
  if (results.length === 0) throw refusals[0][1];
  const advice = refusals.map(([name, { parts }]) => adviceOf([`${name} gave no interval. `, ...parts]));
  // The report names the method that was used, and the page's controls the one that was asked for.
  const picks = results.flatMap(({ terms }, i) => {
    const used = [...new Set(terms.map(({ method }) => method))].join(" and ");
    return used === (methods[i].make() as Interval).name ? [] : `${methods[i].descriptor.name} chose ${used}`;
  });
  return { result: withMethods(results[0], results.slice(1)), methods, advice, picks };
}

/** Reads the data and does the task, reporting as it goes. */
export async function analyse(request: DataSettings, report: (more: Report) => void): Promise<void> {
  const { text } = request;
  if (text.trim() === "") throw new RedealError("EMPTY_DATA", "Paste some numbers or a table, or choose a file.");
  const reading = readOptionsOf(request);
  const listed = parseColumns(text, reading);
  report({ listed });
  const chosen = choose(request, STATISTICS[request.statistic].descriptor, listed);
  const { columns, rest, ...draft } = draftOf({ ...request, ...chosen });

  const gaps: number[] = [];
  const table = parseTable(text, { ...reading, columns, rest, onDrop: (at) => void gaps.push(at) }) as FileTable;
  const input = {
    file: fileOf(request.file, table),
    options: given({ columns: numberLabels(table, columns), rest, ...reading }),
  };
  const groups = chosen.group ? [...new Set<unknown>(table.columns[chosen.group])].map(String) : [];
  report({ groups: groups.slice(0, MOST_GROUPS) });
  const baseline = groups.includes(request.baseline) ? request.baseline : "";
  const plan = { ...draft, input, options: given({ ...draft.options, baseline }) };

  let reportedAt = performance.now();
  const { result, methods, advice, picks } = await fit(plan, withGaps(table.columns, gaps), ({ done, total }) => {
    if (performance.now() - reportedAt < PACE) return;
    report({ progress: done / total });
    reportedAt = performance.now();
  });
  const source = chosen.columns.length > 0 ? `${[...new Set(chosen.columns)].join(", ")} in ${input.file}` : input.file;
  const unused = unusedColumns(
    listed.map(({ name }) => name),
    table.names,
  );
  const output = present(result, { ...plan, methods }, source, table.diagnostics);
  const caption = [output.caption, ...picks].join("; ");
  report({ output: { ...output, caption, advice: [...unused, ...advice, ...output.advice] } });
}
