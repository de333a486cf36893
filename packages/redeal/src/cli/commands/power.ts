import { powerAsync } from "@redeal/compare";
import { runnerOf } from "../control.js";
import { usage } from "../exit.js";
import type { Flags } from "../flags.js";
import { designOf, nameOf, pathOf, read, valueColumns } from "../input.js";
import { annotate, checkOutputs, deliver } from "../output.js";
import { only, schemesOf, settingsOf } from "../plugins.js";
import { asOne, measuresOf } from "../statistics.js";

interface PowerFlags extends Flags {
  lift?: number;
  n?: number[];
  target?: number;
}

/** `redeal power`. */
export async function power(file: string | undefined, { lift, n, target, ...flags }: PowerFlags): Promise<void> {
  const path = pathOf(file);
  if (lift === undefined) throw usage("Say what change to detect, such as --lift 0.02 for 2%.");
  const [measures, schemes, run] = await Promise.all([measuresOf(flags), schemesOf(flags), runnerOf(flags)]);
  const scheme = only("--scheme", schemes);
  await checkOutputs(flags, [path]);

  const statistic = await asOne(measures);
  const table = await read(
    path,
    { columns: [...measures.columns, ...designOf(schemes, flags)], rest: measures.rest },
    flags,
  );
  const options = { ...settingsOf(flags), scheme, lift, n, target };
  const result = await run((control) => powerAsync(table.data(), statistic, { ...options, ...control }));
  const source = `${valueColumns(measures, table.names).join(", ")} in ${nameOf(path)}`;
  await deliver(await annotate(result, table.diagnostics), flags, { source });
}
