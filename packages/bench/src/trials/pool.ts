/** Shares cells among child processes. */
import { type ChildProcess, fork } from "node:child_process";
import type { Measurement, MeasureOptions } from "./measure.js";

export interface Request {
  readonly id: string;
  readonly options: Omit<MeasureOptions, "interval">;
}

function ask(child: ChildProcess, request: Request): Promise<Measurement> {
  return new Promise((resolve, reject) => {
    const failed = (): void => reject(new Error(`The run stopped at ${request.id}`));
    child.once("exit", failed).once("message", (measurement) => {
      child.off("exit", failed);
      resolve(measurement as Measurement);
    });
    child.send(request);
  });
}

/** `show` gets the measurements in the order of the requests, each as soon as it can. */
export async function measureAll(
  requests: readonly Request[],
  jobs: number,
  show: (measurement: Measurement) => void,
): Promise<Measurement[]> {
  const results: Measurement[] = [];
  let [next, shown] = [0, 0];
  // JSON would lose infinite widths.
  const start = (): ChildProcess => fork(new URL("./child.ts", import.meta.url), { serialization: "advanced" });
  const children = Array.from({ length: Math.min(jobs, requests.length) }, start);
  const work = async (child: ChildProcess): Promise<void> => {
    while (next < requests.length) {
      const index = next++;
      results[index] = await ask(child, requests[index]);
      while (results[shown]) show(results[shown++]);
    }
  };
  try {
    await Promise.all(children.map(work));
  } finally {
    for (const child of children) child.kill();
  }
  return results;
}
