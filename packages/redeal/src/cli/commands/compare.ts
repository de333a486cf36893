import {
  type Comparison,
  type Contrast,
  compareAsync,
  type Overall,
  permutationTestAsync,
  verdict,
} from "@redeal/compare";
import type { DescribeOptions } from "@redeal/report";
import { runnerOf } from "../control.js";
import { EXIT, refuse, usage } from "../exit.js";
import type { Flags } from "../flags.js";
import { type GroupFlags, readGroups, readSample } from "../groups.js";
import { pathOf } from "../input.js";
import { annotate, checkOutputs, checkSimultaneous, deliver } from "../output.js";
import { intervalsOf, only, schemesOf, settingsOf } from "../plugins.js";
import { asOne, measuresOf } from "../statistics.js";

interface CompareFlags extends Flags, GroupFlags {
  contrast?: Contrast;
  overall?: Overall;
  pairs?: "all";
  lowerIsBetter?: true;
  lowerIsBetterFor?: string[];
  permutation?: true;
  studentize?: false;
  omnibus?: true;
  shuffle?: string;
  flip?: true;
  centre?: number;
}

/** Whether the flags ask for a test on the columns of one sample, and name no groups. */
const isUngrouped = ({ shuffle, flip }: CompareFlags): boolean => shuffle !== undefined || flip === true;

function checkFlags(flags: CompareFlags, files: number): void {
  if (!flags.permutation)
    refuse(flags, ["studentize", "omnibus", "shuffle", "flip", "centre"], "without --permutation");
  if (isUngrouped(flags)) {
    const flag = flags.flip ? "--flip" : "--shuffle";
    if (files > 1) throw usage(`${flag} reads one file, but was given ${files}.`);
    refuse(flags, ["group", "id", "paired", "names", "baseline", "studentize"], `with ${flag}, which has no groups`);
  } else if (files > 1) {
    refuse(flags, ["group"], "with several files, which are the groups");
    if (flags.id !== undefined) refuse(flags, ["paired"], "with --id, which pairs the rows by itself");
  } else if (flags.group !== undefined) {
    refuse(flags, ["paired", "names"], "with --group, which names the groups. To pair their rows, give --id");
  } else if (!flags.paired || flags.id !== undefined) {
    throw usage(
      "Say what to compare: --group for groups of rows, --paired for columns, or two files (with --id to pair them)." +
        (flags.permutation ? " To test an association, give --shuffle; for one sample, --flip." : ""),
    );
  }
  if (flags.margin !== undefined) refuse(flags, ["failIfWorseThan"], "with --margin, which asks for a gain");
  else if (flags.failIfWorseThan === undefined)
    refuse(flags, ["lowerIsBetter", "lowerIsBetterFor"], "without --margin or --fail-if-worse-than");
  if (flags.lowerIsBetter) refuse(flags, ["lowerIsBetterFor"], "with --lower-is-better, which is for every metric");
  for (const [flag, sizes] of Object.entries({ margin: flags.margin, "fail-if-worse-than": flags.failIfWorseThan })) {
    const negative = (typeof sizes === "object" ? Object.values(sizes) : [sizes ?? 0]).find((size) => size < 0);
    if (negative !== undefined) throw usage(`--${flag} must be a number from 0 up, but was ${negative}.`);
  }
  if (flags.permutation) {
    const ofIntervals = ["interval", "level", "simultaneous", "precision", "contrast", "margin", "plot"] as const;
    refuse(
      flags,
      [...ofIntervals, "failIfWorseThan", "by", "overall", "pairs", "adjust"],
      "with --permutation, which gives a p-value for a difference and no interval",
    );
  }
}

/** The verdict that the flags ask for, if any. */
function decisionOf(result: Comparison, flags: CompareFlags): DescribeOptions["decision"] {
  const { margin, failIfWorseThan, lowerIsBetterFor, lowerIsBetter = lowerIsBetterFor ?? false } = flags;
  if (margin === undefined && failIfWorseThan === undefined) return undefined;
  const rule = { ...(margin === undefined ? { failIfWorseThan } : { margin }), lowerIsBetter };
  const { terms } = result;
  const verdicts = terms.length > 1 && { verdicts: terms.map((_, term) => verdict(result, { ...rule, term })) };
  return { verdict: verdict(result, rule), ...verdicts, ...rule };
}

/** `redeal compare`. */
export async function compare(
  files: readonly string[],
  given: Omit<CompareFlags, "studentize"> & { studentize: boolean },
): Promise<void> {
  const flags: CompareFlags = { ...given, studentize: given.studentize ? undefined : false };
  const paths = files.length > 0 ? files : [pathOf(undefined)];
  checkFlags(flags, paths.length);
  const [measures, intervals, schemes, run] = await Promise.all([
    // Here the baseline is a group to compare with, and no option of the statistic's.
    measuresOf({ ...flags, baseline: undefined }, paths.length === 1 && flags.paired),
    intervalsOf(flags),
    schemesOf(flags),
    runnerOf(flags),
  ]);
  const [interval, scheme] = [only("--interval", intervals), only("--scheme", schemes)];
  await checkOutputs(flags, paths);

  const statistic = await asOne(measures);
  const { data, design, notes, source } = await (isUngrouped(flags) ? readSample : readGroups)(
    paths,
    measures,
    scheme,
    flags,
  );
  const options = { ...settingsOf(flags), ...design, scheme };
  const { contrast, by, overall, pairs, adjust, studentize, omnibus, shuffle, flip, centre } = flags;
  if (flags.permutation) {
    const asked = { ...options, studentize, omnibus, shuffle, flip, centre };
    const test = await run((control) => permutationTestAsync(data, statistic, { ...asked, ...control }));
    return deliver(await annotate(test, notes), flags, { source });
  }
  const result = await run((control) =>
    compareAsync(data, statistic, { ...options, interval, contrast, by, overall, pairs, adjust, ...control }),
  );
  checkSimultaneous(result, flags);
  const decision = decisionOf(result, flags);
  await deliver(await annotate(result, notes), flags, { source, decision });
  if (decision) process.exitCode = EXIT[decision.verdict];
}
