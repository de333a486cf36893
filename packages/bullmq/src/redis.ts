import { checkOptions, isRedealError, RedealError, show } from "@redeal/core";
import type { Redis, RedisOptions } from "ioredis";
import type { ClusterOptions } from "./options.js";

/** A checked address. It keeps the password out of everything that it says, and out of inspection. */
export class Server {
  readonly queue: string;
  readonly #url: URL;
  readonly #password: string;

  constructor(owner: string, options: ClusterOptions, others: readonly string[]) {
    // No message quotes the options or the URL, which may hold a password.
    const invalid = new RedealError(
      "INVALID_OPTION",
      `${owner} needs { redis: "redis://[user:password@]host[:port][/database]" }, or rediss:// for TLS. ` +
        "There is no default. Percent-encode any of / ? # % in the password.",
    );
    if (typeof options?.redis !== "string") throw invalid;
    checkOptions(owner, options, ["redis", "queue", ...others]);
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
      throw new RedealError("INVALID_OPTION", "queue must be a name of letters, digits, dots, dashes and underscores.");
    }
    this.queue = queue;
  }

  /** The queue and its server, for messages. */
  get name(): string {
    return `queue ${show(this.queue)} at ${this.#url.host}`;
  }

  /** A client that has not connected yet. */
  async client(options: Omit<RedisOptions, "replyMapping">): Promise<Redis> {
    const { Redis } = await import("ioredis");
    return new Redis(this.#url.href, { lazyConnect: true, disconnectTimeout: 100, ...options });
  }

  /** An error from Redis as `REDIS_FAILED`. The original is not kept as a cause: it can list the AUTH command. */
  failed(error: unknown): RedealError {
    if (isRedealError(error)) return error;
    const { message, code } = error as NodeJS.ErrnoException;
    const reason = (message || String(code)).replace(/,? with args beginning with.*/s, "").replace(/\.$/, "");
    const safe = this.#password ? reason.replaceAll(this.#password, "***") : reason;
    const remedy = "Check that it is running, and its address and password.";
    return new RedealError("REDIS_FAILED", `Redis at ${this.#url.host} failed: ${safe}. ${remedy}`);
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
