/** Where a program and its workers meet. */
export interface ClusterOptions {
  /** `redis://[user:password@]host[:port][/database]`, or `rediss://` for TLS. There is no default. */
  readonly redis: string;
  /** The name of the BullMQ queue. Default: `"redeal"`. */
  readonly queue?: string;
}
