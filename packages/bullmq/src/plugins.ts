import { RedealError, show } from "@redeal/core";
import { invalidOption } from "@redeal/core/engine";
import { fromModule, loadModule, readStamp, stamp } from "@redeal/workers";
import { type Manifest, type Platform, platform } from "./wire.js";

/** The exports of core that make plugins. The rest are general tools, which a job has no call to reach. */
const CORE_PLUGINS = [
  "passTask",
  "replicatePass",
  "deletionPass",
  "errorPass",
  "joinedPass",
  "toStatistic",
  "iid",
  "replay",
];

/** Served without being named: core, the default interval's passes, and what joins the plugins that are. */
const ALWAYS = ["@redeal/core/engine", "@redeal/auto", "@redeal/compose"];

interface Served {
  readonly label: string;
  readonly hash: string | undefined;
  readonly url: string;
  readonly names: readonly string[];
}

async function serve(plugin: string | URL): Promise<Served> {
  const builtIn = typeof plugin === "string" && plugin.startsWith("@redeal/") ? plugin : undefined;
  const { url, exports } = await loadModule(builtIn ? resolve(builtIn) : plugin);
  if (Object.values(exports).includes(fromModule)) {
    const remedy = 'List the plugin packages, such as "@redeal/statistics", one by one.';
    const problem = "exports fromModule, through which a job could name any file";
    throw new RedealError("INVALID_OPTION", `${JSON.stringify(plugin)} ${problem}. ${remedy}`);
  }
  const names = url === resolve("@redeal/core/engine") ? CORE_PLUGINS : Object.keys(exports);
  return { ...readStamp(await stamp(url, builtIn)), url, names };
}

function resolve(name: string): string {
  try {
    // The scope is spelt out here so that the root tarball's build can point it at its own copies.
    return import.meta.resolve(`@redeal/${name.slice("@redeal/".length)}`);
  } catch (cause) {
    throw new RedealError("MODULE_FAILED", `${show(name)} is not installed. Check its spelling.`, { cause });
  }
}

const mismatch = (problem: string): RedealError =>
  new RedealError("VERSION_MISMATCH", `${problem}. Install the same on every machine, and restart the workers.`);

/** What a worker was started with. Nothing in a job adds to it. */
export class Plugins {
  /** Imports each module now, so that a bad one stops the worker from starting. */
  static async load(plugins: readonly (string | URL)[]): Promise<Plugins> {
    if (!Array.isArray(plugins)) {
      const example = '["@redeal/statistics", "./my-model.js"]';
      throw invalidOption({ option: "plugins" }, `be a list such as ${example}`, plugins);
    }
    return new Plugins(await Promise.all([...ALWAYS, ...plugins].map(serve)), await platform());
  }

  private constructor(
    private readonly served: readonly Served[],
    private readonly platform: Platform,
  ) {}

  /** Where this machine has each export that a task may name. Throws unless it has the program's very code. */
  catalogueFor({ platform, modules }: Manifest): Map<string, string> {
    const { node, build } = this.platform;
    if (platform.node !== node) throw mismatch(`A worker runs Node ${node}, and this program Node ${platform.node}`);
    if (platform.build !== build) throw mismatch("A worker has another version of @redeal/bullmq than this program");
    return new Map(
      modules.flatMap((id) => {
        const { url, names } = this.#find(id);
        return names.map((name) => [`${id}/${name}`, url] as const);
      }),
    );
  }

  #find(id: string): Served {
    const { label, hash } = readStamp(id);
    const found = this.served.find((module) => module.hash === hash);
    if (found) return found;
    if (this.served.some((module) => module.label === label)) {
      throw mismatch(`A worker has another version of ${show(label)}, or of what it imports, than this program`);
    }
    throw new RedealError("UNKNOWN_PLUGIN", [
      `A worker was not started with this program's ${show(label)}. Name it after redeal worker`,
      { forPrograms: ", or in the plugins of startWorker()," },
      " on every machine that serves the queue.",
    ]);
  }
}
