import { Console } from "node:console";
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve as absolute } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { list, RedealError, show, suggest } from "@redeal/core";
import { isFactory } from "@redeal/core/engine";
import { fromModule, loadModule } from "@redeal/workers";
import { resolve } from "import-meta-resolve";
import { everyBuiltIn, type Kind } from "./built-in.js";
import { usage } from "./exit.js";
import { inputs } from "./files.js";
import { kebab } from "./naming.js";
import type { Maker } from "./plugins.js";
import { argumentsOf, type Spec } from "./specs.js";

/** What each kind of plugin is known by. */
const METHODS = { statistic: "prepare", interval: "fit", model: "fit", scheme: "fit" } as const;

/** What `import(name)` would load from a file. Yarn's Plug'n'Play has no node_modules, so it must be asked. */
function resolveFrom(file: string, name: string): string {
  if (!process.versions.pnp) return resolve(name, pathToFileURL(file).href);
  const conditions = new Set(["node", "import"]);
  const path = createRequire(import.meta.url)("pnpapi").resolveRequest(name, file, { conditions });
  return path === null ? `node:${name}` : pathToFileURL(path).href;
}

/** The URL of a path, or of a package as the user's working folder sees it. Undefined if there is no such package. */
export function locate(name: string): string | undefined {
  if (name.startsWith("file:")) return name;
  const isFile = /\.[cm]?[jt]s$/.test(name) && existsSync(name);
  if (isFile || /^(\.{1,2}|[a-z]:)?[\\/]/i.test(name)) return pathToFileURL(name).href;
  try {
    const url = resolveFrom(absolute("program.js"), name);
    return url.startsWith("file:") ? url : undefined;
  } catch (cause) {
    if (/NOT_FOUND|INVALID_MODULE_SPECIFIER/.test(String((cause as NodeJS.ErrnoException).code))) return undefined;
    throw new RedealError("MODULE_FAILED", `Cannot load ${show(name)}: ${(cause as Error).message}`, { cause });
  }
}

/** A statistic's export may be the statistic, as a plain function, or may make it. Only a call can tell. */
async function makesStatistic(exported: () => unknown): Promise<boolean> {
  try {
    const made = await exported();
    return typeof made === "function" || typeof (made as { prepare?: unknown } | undefined)?.prepare === "function";
  } catch {
    return false;
  }
}

function exportOf({ name, exportName }: Spec, names: readonly string[]): string {
  if (exportName !== undefined) return exportName;
  if (names.length === 1) return names[0];
  if (names.length === 0 || names.includes("default")) return "default";
  throw usage(`${show(name)} exports ${list(names)}. Name one, as in ${name}#${names[0]}.`);
}

/** What other tools call the built-in plugins. */
const SYNONYMS: readonly (readonly [RegExp, string])[] = [
  [/^(average|avg|proportion|rate)$/, "mean"],
  [/^(std|stde?v|stddev|standarddeviation)$/, "sd"],
  [/^var$/, "variance"],
  [/^(cor|corr|correlation|pearsonr)$/, "pearson"],
  [/^percentile$/, "quantile"],
  [/^(rocauc|auroc)$/, "auc"],
  [/^(t|stud|bootstrapt)$/, "studentized"],
  [/^double(bootstrap)?$/, "calibrated"],
  [/^(lm|linear|leastsquares)$/, "ols"],
  [/^logit$/, "logistic"],
];

/** The built-in plugin that goes by `name` elsewhere, as it would be typed here. */
function usualName(name: string, known: readonly string[]): string | undefined {
  const plain = name.toLowerCase().replace(/[-_]/g, "");
  const percent = /^[pq](\d\d)(?:\.(\d+))?$/.exec(plain);
  if (percent && known.includes("quantile")) return `quantile:0.${percent[1]}${percent[2] ?? ""}`;
  return SYNONYMS.find(([pattern, ours]) => pattern.test(plain) && known.includes(ours))?.[1];
}

/** Finds the user's own plugin, which it makes in a form that runs on workers too. */
export async function ownMaker<T extends object>(kind: Kind, spec: Spec): Promise<Maker<T>> {
  const url = locate(spec.name);
  if (url === undefined) {
    const known = (await everyBuiltIn(kind)).map(([name]) => kebab(name));
    const meant = usualName(spec.name, known);
    const nearest = suggest(spec.name, known).replace(/ and \d+ more\.$/, " and more: see --help.");
    const remedy = meant ? `Did you mean ${show(meant)}?` : nearest;
    throw usage(`There is no ${kind} ${show(spec.name)}, nor a package or file of that name here. ${remedy}`);
  }
  if (!existsSync(new URL(url))) {
    throw new RedealError("MODULE_FAILED", `There is no module ${show(spec.name)}. Check the path.`);
  }
  inputs.push(fileURLToPath(url));
  // What a plugin logs is not part of the result.
  globalThis.console = new Console(process.stderr);
  const { exports } = await loadModule(url);
  const name = exportOf(spec, Object.keys(exports));
  const exported = exports[name];
  const misfit = (problem: string): RedealError =>
    new RedealError("MODULE_FAILED", `${show(name)} of ${show(spec.name)} is no ${kind}: ${problem}`);
  if (isFactory(exported)) {
    const { descriptor } = exported;
    if (descriptor.kind !== kind) throw misfit(`its descriptor's kind is ${show(descriptor.kind)}.`);
    return { spec, descriptor, make: (...given) => fromModule<T>(url, name, argumentsOf(spec, descriptor, ...given)) };
  }
  const given = spec.values && [...spec.values, ...(Object.keys(spec.named).length > 0 ? [spec.named] : [])];
  const makes =
    typeof exported === "function" && !given && (kind !== "statistic" || (await makesStatistic(exported as never)));
  const plugin = await fromModule<T>(url, name, makes ? [] : given);
  const isPlainFunction = kind === "statistic" && typeof plugin === "function";
  if (isPlainFunction || typeof Reflect.get(plugin, METHODS[kind]) === "function")
    return { spec, make: async () => plugin };
  throw misfit(`it has no ${METHODS[kind]} method. Export a plugin, or a function that returns one.`);
}
