import { checkOptions, isRedealError, RedealError, show } from "@redeal/core";
import type { Redis, RedisOptions } from "ioredis";
import { reasonFor, remedyFor } from "./failure.js";
import type { ClusterOptions } from "./options.js";
import { checkPeers, loadPeers } from "./peers.js";

/** A checked address. It keeps the password out of everything that it says, and out of inspection. */
export class Server {
  readonly queue: string;
  readonly #url: URL;
  readonly #password: string;

  constructor(owner: string, options: ClusterOptions, others: readonly string[], surplus: readonly unknown[]) {
    // No message quotes the options or the URL, which may hold a password.
    const invalid = new RedealError("INVALID_OPTION", [
      { forPrograms: `The options of ${owner} need an address: ` },
      { option: "redis" },
      ' takes a URL of the form "redis://[user:password@]host[:port][/database]", or rediss:// for TLS. ',
      "There is no default. Percent-encode any of / ? # % in the password.",
    ]);
    if (typeof options?.redis !== "string") throw invalid;
    checkOptions(owner, options, ["redis", "queue", ...others]);
    if (surplus.some((value) => value !== undefined)) {
      throw new RedealError("INVALID_OPTION", `${owner} takes one argument. Put every option in it.`);
    }
    try {
      this.#url = new URL(options.redis);
      this.#password = decodeURIComponent(this.#url.password);
    } catch {
      throw invalid;
    }
    const { protocol, hostname, pathname, search, hash } = this.#url;
    if (!/^rediss?:$/.test(protocol) || !hostname || !/^\/?\d*$/.test(pathname) || search || hash) throw invalid;
    const { queue = "redeal" } = options;
    if (typeof queue !== "string" || !/^[\w.-]+$/.test(queue)) {
      throw new RedealError("INVALID_OPTION", [
        { option: "queue" },
        " must be a name of letters, digits, dots, dashes and underscores.",
      ]);
    }
    this.queue = queue;
    checkPeers();
  }

  /** The queue and its server, for messages. */
  get name(): string {
    return `queue ${show(this.queue)} at ${this.#url.host}`;
  }

  /** A client that has not connected yet. */
  async client(options: Omit<RedisOptions, "replyMapping">): Promise<Redis> {
    const [{ Redis }, { isIP }] = await Promise.all([loadPeers(), import("node:net")]);
    const host = this.#url.hostname.replace(/^\[|[\].]$/g, "");
    // Node sends no server name unless told to. It may not be an address, or end in a dot (RFC 6066, §3).
    const tls = this.#url.protocol === "rediss:" ? { servername: isIP(host) ? undefined : host } : undefined;
    return new Redis(this.#url.href, { lazyConnect: true, disconnectTimeout: 100, tls, ...options });
  }

  /** An error from Redis as `REDIS_FAILED`. The original is not kept as a cause: it can list the AUTH command. */
  failed(error: unknown): RedealError {
    if (isRedealError(error)) return error;
    const reason = reasonFor(error as Error);
    const safe = this.#password ? reason.replaceAll(this.#password, "***") : reason;
    return this.unfit(`failed: ${safe}. ${remedyFor(error as Error)}`);
  }

  /** `REDIS_FAILED`, for a `problem` that follows the server's name. */
  unfit(problem: string): RedealError {
    return new RedealError("REDIS_FAILED", `Redis at ${this.#url.host} ${problem}`);
  }
}

/** Waits for `work` to succeed or fail, but not for more than `milliseconds`: Redis may never answer. */
export function briefly(work: Promise<unknown>, milliseconds: number): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, milliseconds);
    const done = (): void => resolve(clearTimeout(timer));
    work.then(done, done);
  });
}
