// What a program and its workers send each other.
import { type Recipe, RedealError } from "@redeal/core";
import { type Reply, readStamp, stamp } from "@redeal/workers";

/** A BullMQ job: one range of a task. */
export interface RangeJob {
  readonly run: string;
  /** The field of the run's hash that holds the {@link Manifest}. Workers stop when it goes. */
  readonly task: string;
  /** The hash of that field's value. */
  readonly hash: string;
  readonly start: number;
  readonly end: number;
}

/** What has to be the same on both sides, besides the plugins. */
export interface Platform {
  /** The major version: `Math` functions differ in their last bit between some. */
  readonly node: string;
  readonly build: string | undefined;
}

/** A task without its large arrays. */
export interface Manifest {
  readonly platform: Platform;
  readonly recipe: Recipe;
  /** The ids of the modules that the recipe names. */
  readonly modules: readonly string[];
  /** For each large array, the hashes of its chunks, which are also their fields. */
  readonly parts: readonly (readonly string[])[];
}

/** What a worker sends back for a job. */
export interface Answer {
  readonly job: string;
  readonly reply: Reply;
}

/** Bytes in a chunk of data: small enough not to hold up Redis, or to time out on a slow link. */
export const CHUNK = 4 * 2 ** 20;
const HASH_LENGTH = 64;

// Fetched on first use, so that importing this package costs nothing.
const v8 = (): typeof import("node:v8") => process.getBuiltinModule("node:v8");

/** Any cloneable value as bytes. Unlike JSON, it keeps NaN, -0 and typed arrays. */
export function encode(value: unknown): Buffer {
  try {
    return v8().serialize(value);
  } catch (cause) {
    const remedy = "A plugin's arguments must be data or portable plugins.";
    throw new RedealError("NOT_PORTABLE", `This task cannot be sent to workers. ${remedy}`, { cause });
  }
}

/** Undoes {@link encode}. */
export const decode = <T>(bytes: Buffer): T => v8().deserialize(bytes);

/** SHA-256, in hexadecimal. */
export const hashOf = (bytes: Buffer): string =>
  process.getBuiltinModule("node:crypto").createHash("sha256").update(bytes).digest("hex");

/** Returns `bytes` if they have this hash, and throws `DATA_MISMATCH` otherwise. */
export function verified(bytes: Buffer | null, hash: string): Buffer {
  if (bytes && hashOf(bytes) === hash) return bytes;
  throw new RedealError(
    "DATA_MISMATCH",
    "Data that this run stored in Redis is missing or has changed. Check that nothing else writes to its keys, " +
      "and that Redis does not evict them, then run again.",
  );
}

/** An answer as bytes that start with their own hash. */
export function seal(answer: Answer): Buffer {
  const bytes = encode(answer);
  return Buffer.concat([Buffer.from(hashOf(bytes)), bytes]);
}

/** Checks and undoes {@link seal}. */
export function unseal(sealed: Buffer): Answer {
  return decode(verified(sealed.subarray(HASH_LENGTH), sealed.toString("latin1", 0, HASH_LENGTH)));
}

/** This side's {@link Platform}. */
export async function platform(): Promise<Platform> {
  return { node: process.versions.node.split(".")[0], build: readStamp(await stamp(import.meta.url)).hash };
}
