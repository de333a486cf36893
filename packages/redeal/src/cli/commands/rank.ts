import type { Diagnostic, Scheme } from "@redeal/core";
import { type BattleOptions, type Ranking, rankAsync } from "@redeal/rank";
import { type Runner, runnerOf } from "../control.js";
import { refuse, usage } from "../exit.js";
import type { Flags } from "../flags.js";
import { asked, designOf, nameOf, pathOf, read, Spellings, valueColumns } from "../input.js";
import { annotate, checkOutputs, deliver } from "../output.js";
import { intervalsOf, only, schemesOf, settingsOf } from "../plugins.js";
import { measuresOf } from "../statistics.js";

interface RankFlags extends Flags {
  group?: string;
  id?: string;
  battles?: string[];
  lowerIsBetter?: true;
  pairs?: "all";
}

/** What scores and battles share. */
interface Task {
  readonly path: string;
  readonly options: Omit<BattleOptions, "battles"> & { scheme: Scheme };
  readonly run: Runner;
}

/** A result, what reading the file found, and the columns that it came from. */
type Ranked = [Ranking, readonly Diagnostic[], readonly string[]];

async function byScores({ path, options, run }: Task, group: string, flags: RankFlags): Promise<Ranked> {
  const { id, lowerIsBetter } = flags;
  const measures = await measuresOf(flags);
  if (measures.statistics.length > 1)
    throw usage("A ranking is by one number. Give one --stat, on one set of columns.");
  const design = [...asked(group, "label"), ...asked(id, "id"), ...designOf([options.scheme], flags)];
  const table = await read(path, { columns: [...measures.columns, ...design], rest: measures.rest }, flags);
  const values = valueColumns(measures, table.names);
  if (flags.spellings !== "keep") new Spellings(flags.positive).apply(table.columns, values);
  const result = await run((control) =>
    rankAsync(table.data(), measures.statistics[0], { ...options, group, id, lowerIsBetter, ...control }),
  );
  return [result, table.diagnostics, values];
}

async function byBattles({ path, options, run }: Task, names: string[], flags: RankFlags): Promise<Ranked> {
  const columns = [...names.flatMap((name) => asked(name, "label")), ...designOf([options.scheme], flags)];
  const table = await read(path, { columns }, flags);
  if (flags.spellings !== "keep") new Spellings(names[0], names[1]).apply(table.columns, names);
  const battles = names as [string, string, string];
  const result = await run((control) => rankAsync(table.data(), { ...options, battles, ...control }));
  return [result, table.diagnostics, names];
}

/** `redeal rank`. */
export async function rank(file: string | undefined, flags: RankFlags): Promise<void> {
  const { group, battles, pairs } = flags;
  if (battles) {
    refuse(flags, ["group", "id", "stat", "column", "positive", "lowerIsBetter"], "with --battles");
    if (new Set(battles).size !== 3 || battles.length !== 3)
      throw usage("--battles takes three different columns: one player, the other, and the winner, as in a,b,winner.");
  } else if (group === undefined) {
    throw usage("Say what to rank: --group for a column of groups with scores, or --battles for pairs with a winner.");
  }
  const path = pathOf(file);
  const [intervals, schemes, run] = await Promise.all([intervalsOf(flags), schemesOf(flags), runnerOf(flags)]);
  const [interval, scheme] = [only("--interval", intervals), only("--scheme", schemes)];
  await checkOutputs(flags, [path]);

  const task = { path, options: { ...settingsOf(flags), interval, scheme, pairs }, run };
  const [result, notes, values] = await (battles
    ? byBattles(task, battles, flags)
    : byScores(task, group as string, flags));
  await deliver(await annotate(result, notes), flags, { source: `${values.join(", ")} in ${nameOf(path)}` });
}
