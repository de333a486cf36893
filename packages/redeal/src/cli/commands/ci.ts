import { bootstrapAsync, type Interval, type Result, type Scheme, type Statistic } from "@redeal/core";
import { type Columns, type ReadSummary, readBatches } from "@redeal/io";
import { withMethods } from "@redeal/report";
import { type Runner, runnerOf } from "../control.js";
import { refuse, usage } from "../exit.js";
import type { Flags } from "../flags.js";
import { batchesWithGaps } from "../gaps.js";
import {
  asked,
  checkFormats,
  designOf,
  nameOf,
  pathOf,
  read,
  readOptions,
  Spellings,
  valueColumns,
  type Wanted,
} from "../input.js";
import { annotate, checkOutputs, checkSimultaneous, deliver } from "../output.js";
import { intervalsOf, only, schemesOf, settingsOf } from "../plugins.js";
import { noteRows } from "../rows.js";
import { asOne, measuresOf } from "../statistics.js";

interface CiFlags extends Flags {
  by?: string[];
  stream?: true;
}

interface Task {
  readonly path: string;
  readonly wanted: Wanted;
  readonly statistic: Statistic;
  readonly scheme: Scheme;
  readonly interval: Interval;
  /** Respells the statistic's labels in some rows of the file, whose columns are `names`. */
  readonly spell: (columns: Columns, names: readonly string[]) => Columns;
}

async function inMemory(task: Task, flags: CiFlags, run: Runner): Promise<[Result, ReadSummary]> {
  const { statistic, scheme, interval } = task;
  const table = await read(task.path, task.wanted, flags);
  task.spell(table.columns, table.names);
  const data = table.data();
  const options = { ...settingsOf(flags), scheme, interval };
  const { by } = flags;
  if (by === undefined)
    return [await run((control) => bootstrapAsync(data, statistic, { ...options, ...control })), table];
  const { bootstrapByAsync } = await import("@redeal/compare");
  return [await run((control) => bootstrapByAsync(data, statistic, { ...options, by, ...control })), table];
}

async function streamed(task: Task, flags: CiFlags, run: Runner): Promise<[Result, ReadSummary]> {
  const { statistic, scheme, interval } = task;
  if (!["iid", "cluster", "poisson"].includes(scheme.name)) {
    throw usage("--stream resamples rows or clusters. The only other scheme that it has is poisson.");
  }
  const { bootstrapStream } = await import("@redeal/stream");
  const gaps: number[] = [];
  const batches = readBatches(task.path, readOptions({ ...task.wanted, onDrop: (at) => void gaps.push(at) }, flags));
  noteRows(batches.summary);
  async function* rows(): AsyncGenerator<Columns> {
    for await (const batch of batches) {
      checkFormats([batches.summary], flags);
      yield task.spell(batch, batches.summary.names);
    }
  }
  const weights = scheme.name === "poisson" ? "poisson" : undefined;
  const options = { ...settingsOf(flags), interval, cluster: flags.cluster, weights } as const;
  const result = await run(({ onProgress }) =>
    bootstrapStream(batchesWithGaps(rows(), gaps), statistic, { ...options, onProgress }),
  );
  return [result, batches.summary];
}

/** `redeal ci`. */
export async function ci(file: string | undefined, flags: CiFlags): Promise<void> {
  const path = pathOf(file);
  if (flags.stream) {
    const unstreamed = ["by", "strata", "block", "blockType", "precision", "workers", "redis"] as const;
    refuse(flags, unstreamed, "with --stream, which makes one pass over the rows");
  }
  const [measures, [interval, ...others], schemes, run] = await Promise.all([
    measuresOf(flags),
    intervalsOf(flags),
    schemesOf(flags),
    runnerOf(flags),
  ]);
  if (others.length > 0) refuse(flags, ["precision"], "on a second --interval. Give --resamples");
  const scheme = only("--scheme", schemes);
  await checkOutputs(flags, [path]);

  const columns = [
    ...measures.columns,
    ...designOf(schemes, flags),
    ...(flags.by ?? []).flatMap((name) => asked(name, "label")),
  ];
  const spellings = new Spellings(flags.positive, flags.baseline);
  const spell: Task["spell"] = (rows, names) =>
    flags.spellings === "keep" ? rows : spellings.apply(rows, valueColumns(measures, names));
  const wanted = { columns, rest: measures.rest };
  const task = { path, wanted, statistic: await asOne(measures), scheme, interval, spell };
  const [first, reading] = await (flags.stream ? streamed : inMemory)(task, flags, run);
  checkSimultaneous(first, flags);
  const alongside: Result[] = [];
  for (const other of others) alongside.push(await run((control) => first.intervalAsync(other, control)));
  const source = `${valueColumns(measures, reading.names).join(", ")} in ${nameOf(path)}`;
  await deliver(await annotate(withMethods(first, alongside), reading.diagnostics), flags, { source });
}
