// What an error from Redis or from the connection to it means. Redis gives its causes only as text.

/** A command that an ACL denies, in the words of Redis 6 to 8, inside a script or not. */
export const DENIED = /\bNOPERM\b|ACL failure|executing the script can't/;

/** The first that matches an error's code and message gives the remedy. */
const REMEDIES: readonly (readonly [cause: RegExp, remedy: string])[] = [
  [/\bOOM\b/, "It is out of memory. Free some, or raise its maxmemory."],
  [DENIED, "Its ACL must allow this user the keys redeal:* and bull:*, and the commands in the cluster guide."],
  [/WRONGPASS|NOAUTH|invalid password/, "Check the user and the password."],
  [/\bREADONLY\b/, "It is a replica. Give the address of the primary."],
  [/\b(CROSSSLOT|MOVED|CLUSTERDOWN)\b/, "Redis Cluster is not supported. Use one server."],
  [
    /CERT|UNABLE_TO_VERIFY/,
    "Check the host's name, and name a private authority's certificate in NODE_EXTRA_CA_CERTS.",
  ],
];

/** Whether Redis itself answered with this error, so that it is running and its address is right. */
export const isRefusal = (error: unknown): error is Error => error instanceof Error && error.name === "ReplyError";

/** What went wrong, without the arguments or the script that Redis may quote. */
export function reasonFor({ message, code }: NodeJS.ErrnoException): string {
  return (message || String(code))
    .replace(/,? with args beginning with.*| script: \w+, on @.*|(?<=^ERR )Error running script.*:\s+-?/gs, "")
    .replace(/[.\s]+$/, "");
}

/** What to do about it. */
export function remedyFor(error: NodeJS.ErrnoException): string {
  const known = REMEDIES.find(([cause]) => cause.test(`${error.code} ${error.message}`));
  if (known) return known[1];
  if (isRefusal(error)) return "Check it against what the cluster guide asks of Redis.";
  return "Check that it is running, its address, and whether it needs rediss:// for TLS.";
}
