import type { Descriptor, Factory } from "@redeal/core";
import { factoriesIn } from "@redeal/core/engine";

/** A kind of plugin. */
export type Kind = Descriptor["kind"];

/** The packages whose factories the command line offers, in the order in which a name is looked for. */
export const PACKAGES: Readonly<Record<Kind, readonly string[]>> = {
  statistic: ["statistics"],
  interval: ["percentile", "basic", "bca", "studentized", "calibrated", "nonsmooth", "auto", "regression"],
  scheme: ["core", "schemes", "regression"],
  model: ["regression"],
};

const factoriesOf = async (from: string, kind: Kind): Promise<[string, Factory][]> =>
  factoriesIn(await import(`@redeal/${from}`), kind);

/** Every built-in factory of a kind, by its exported name. It loads all their packages. */
export async function everyBuiltIn(kind: Kind): Promise<[string, Factory][]> {
  return (await Promise.all(PACKAGES[kind].map((from) => factoriesOf(from, kind)))).flat();
}

const squash = (name: string): string => name.replace(/[-_]/g, "").toLowerCase();

/** The built-in factory of a name, in whatever case it was typed. Packages are loaded only until it is found. */
export async function builtIn(kind: Kind, name: string): Promise<Factory | undefined> {
  const wanted = squash(name);
  if (/\W/.test(wanted)) return undefined;
  const names = kind === "model" ? [wanted, `${wanted}regression`] : [wanted];
  for (const from of PACKAGES[kind].includes(wanted) ? [wanted, ...PACKAGES[kind]] : PACKAGES[kind]) {
    const found = (await factoriesOf(from, kind)).find(([exported]) => names.includes(squash(exported)));
    if (found) return found[1];
  }
  return undefined;
}
