import { accessSync, type BigIntStats, constants, fstatSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, extname, join } from "node:path";
import { RedealError, show } from "@redeal/core";
import { usage } from "./exit.js";

/** The files that this command reads, modules included. */
export const inputs: string[] = [];

const REASONS = new Map([
  ["ENOENT", "its folder does not exist"],
  ["ENOTDIR", "its folder is a file"],
  ["EACCES", "you do not have permission"],
  ["EROFS", "the disk is read-only"],
  ["ENOSPC", "the disk is full"],
]);

function unwritable(path: string, cause: unknown): RedealError {
  const { code = "" } = cause as NodeJS.ErrnoException;
  const message = `Cannot write ${show(path)}: ${REASONS.get(code) ?? code}. Choose another path.`;
  return new RedealError("FILE_UNWRITABLE", message, { cause });
}

/** What a path or a descriptor leads to, through any links. */
function statOf(file: string | number): BigIntStats | undefined {
  try {
    return typeof file === "number" ? fstatSync(file, { bigint: true }) : statSync(file, { bigint: true });
  } catch {
    return undefined;
  }
}

/** Refuses a path that could not be written, or that would replace something else. Returns where it really leads. */
export function checkOutput(flag: string, path: string, extensions: readonly string[]): string {
  const found = statOf(path);
  const isSame = (other: string | number): boolean => {
    const stats = statOf(other);
    return stats !== undefined && stats.dev === found?.dev && stats.ino === found.ino;
  };
  const wrong = (problem: string): RedealError => usage(`${flag} ${show(path)} ${problem}`);
  if (/^-?$|[\\/]$/.test(path) || (found && !found.isFile()))
    throw wrong(`is not a file. Name one, such as out${extensions[0]}.`);
  if (inputs.some((input) => isSame(input === "-" ? 0 : input)))
    throw wrong("would overwrite an input. Choose another name.");
  if (isSame(1) || isSame(2)) throw wrong("is also where the output is redirected. Choose another name.");
  if (!["", ...extensions].includes(extname(path).toLowerCase())) throw wrong(`must end in ${extensions[0]}.`);
  try {
    const real = found ? realpathSync.native(path) : join(realpathSync.native(dirname(path)), basename(path));
    statSync(real, { throwIfNoEntry: false });
    // The trailing dot fails for a file that stands where a folder should.
    accessSync(`${dirname(real)}/.`, constants.W_OK);
    if (found) accessSync(real, constants.W_OK);
    return real;
  } catch (cause) {
    throw unwritable(path, cause);
  }
}

/** Writes a file whole, or leaves what was there. */
export async function writeWhole(path: string, text: string): Promise<void> {
  const { default: write } = await import("write-file-atomic");
  await write(path, text).catch((cause) => Promise.reject(unwritable(path, cause)));
}
