// BullMQ and ioredis are optional peers, so that only those who run a cluster download them.
import { RedealError } from "@redeal/core";
import { reasonOf } from "@redeal/core/engine";
import { versionOf } from "@redeal/workers";

/** The major version of each. */
const PEERS = { bullmq: "6", ioredis: "6" };

function notInstalled(problem: string, cause?: unknown): RedealError {
  const specs = Object.entries(PEERS).map(([name, major]) => `${name}@${major}`);
  const remedy = `Run \`npm install ${specs.join(" ")}\` where redeal is installed, with --global if redeal is global.`;
  return new RedealError("NOT_INSTALLED", `A cluster needs two more packages: ${problem}. ${remedy}`, { cause });
}

/** Throws `NOT_INSTALLED` unless both are there, in versions that will do. It loads neither. */
export function checkPeers(): void {
  const problems = Object.entries(PEERS).flatMap(([name, major]) => {
    const version = versionOf(name, import.meta.url);
    if (version?.startsWith(`${major}.`)) return [];
    return version ? `${name} is version ${version}, not ${major}` : `${name} is not installed`;
  });
  if (problems.length > 0) throw notInstalled(problems.join(", and "));
}

type Peers = Pick<typeof import("bullmq"), "Queue" | "Worker"> & Pick<typeof import("ioredis"), "Redis">;

/** What is used of them. */
export async function loadPeers(): Promise<Peers> {
  // Awaited directly inside `try`, which tells a bundler that they may be absent.
  try {
    const { Queue, Worker } = await import("bullmq");
    const { Redis } = await import("ioredis");
    return { Queue, Worker, Redis };
  } catch (cause) {
    throw notInstalled(`bullmq or ioredis cannot be loaded (${reasonOf(cause)})`, cause);
  }
}
