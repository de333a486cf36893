import { checkChoice, RedealError, type Steps, show } from "@redeal/core";
import { reasonOf, runAsync } from "@redeal/core/engine";

/** How a plugin did on one law. */
export interface Finding {
  /** The law's name, as `waive` takes it. */
  readonly law: string;
  /** A law is skipped where it does not apply, as that on fast forms to a statistic that has none. */
  readonly status: "passed" | "failed" | "skipped" | "waived";
  /** Why, unless it passed. */
  readonly message?: string;
}

/** How a plugin did on every law. */
export interface Report {
  /** The plugin's name. */
  readonly plugin: string;
  /** In the order tried. If the plugin does not run at all, only that one. */
  readonly findings: readonly Finding[];
}

/** What every check takes. */
export interface CheckOptions {
  /** Laws that the plugin breaks by design, each with the reason. A waiver of a law that holds is itself a failure. */
  readonly waive?: Readonly<Record<string, string>>;
}

/** What a check rejects with. Its code is `NONCONFORMING`, and its message names each broken law. */
export class ConformanceError extends RedealError {
  constructor(
    /** How the plugin did on every law. */
    readonly report: Report,
  ) {
    const broken = report.findings.filter(({ status }) => status === "failed");
    const lines = broken.map(({ law, message }) => `\n- ${law}: ${message}`);
    super("NONCONFORMING", `${show(report.plugin)} breaks ${broken.length === 1 ? "a law" : "laws"}:${lines.join("")}`);
  }
}

/** Throws if the plugin breaks it. Returns the reason if it does not apply. */
export type Law = () => Steps<string | undefined>;

/** Throws the breach of a law unless it `holds`. */
export function demand(holds: boolean, breach: string): void {
  if (!holds) throw new Error(breach);
}

/** Throws unless two lists agree to within `slack`, with NaN in the same places. */
export function demandEqual(
  found: ArrayLike<number>,
  expected: ArrayLike<number>,
  breach: string,
  slack: (index: number) => number = () => 0,
): void {
  demand(found.length === expected.length, `${breach} There are ${found.length} numbers, not ${expected.length}.`);
  for (let i = 0; i < found.length; i++) {
    if (Object.is(found[i], expected[i]) || Math.abs(found[i] - expected[i]) <= slack(i)) continue;
    throw new Error(`${breach} Found ${found[i]} in place of ${expected[i]}.`);
  }
}

async function findingOf(law: string, check: Law, waiver: string | undefined): Promise<Finding> {
  let skipped: string | undefined;
  try {
    skipped = await runAsync(check());
  } catch (error) {
    if (waiver) return { law, status: "waived", message: waiver };
    return { law, status: "failed", message: reasonOf(error) };
  }
  if (waiver) return { law, status: "failed", message: "It is waived, but not broken. Remove the waiver." };
  return skipped ? { law, status: "skipped", message: skipped } : { law, status: "passed" };
}

/** Tries each law in turn, and stops early only if the plugin does not run at all. */
export async function judge(
  plugin: string,
  laws: Readonly<Record<string, Law>>,
  { waive = {} }: CheckOptions,
): Promise<Report> {
  for (const [law, reason] of Object.entries(waive)) {
    checkChoice("A waived law", law, Object.keys(laws).slice(1));
    if (typeof reason !== "string" || reason === "") {
      throw new RedealError("INVALID_OPTION", `Give the reason for waiving ${law} as text, not as ${show(reason)}.`);
    }
  }
  const findings: Finding[] = [];
  for (const [law, check] of Object.entries(laws)) {
    findings.push(await findingOf(law, check, waive[law]));
    if (findings[0].status === "failed") break;
  }
  const report = { plugin, findings };
  if (findings.some(({ status }) => status === "failed")) throw new ConformanceError(report);
  return report;
}
