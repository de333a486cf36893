// What a server must be. It is checked on connecting: a worker that is refused later can only leave a run waiting.

import { list } from "@redeal/core";
import type { Redis } from "ioredis";
import { DENIED, isRefusal } from "./failure.js";
import type { Server } from "./redis.js";
import { runKey } from "./store.js";

/** The first version whose blocking reads take a fraction of a second. */
const OLDEST = 6;

/** What runs and workers call, themselves or through BullMQ, by the least number of arguments. */
const COMMANDS: readonly string[] = [
  "time",
  "del exists get hgetall incr llen pttl scard smembers zcard zpopmin",
  "blpop bzpopmin eval evalsha hdel hexists hget hmget lpush pexpire rpoplpush rpush sadd set srem",
  "hincrby hmset hset lrange lrem xtrim zadd zrange zrangebyscore zremrangebyscore",
  "xadd",
];

/** The commands that this user may not call. A transaction checks each as it is queued, and is then dropped unrun. */
async function deniedCommands(redis: Redis): Promise<string[]> {
  const refusal = (error: unknown): Error => {
    if (isRefusal(error)) return error;
    throw error;
  };
  // Transactions are not needed otherwise, so a user without them goes unchecked.
  if (isRefusal(await redis.call("multi").catch(refusal))) return [];
  const calls = COMMANDS.flatMap((names, count) =>
    names.split(" ").map(async (name) => {
      const reply = await redis.call(name, ...new Array(count).fill(runKey("check"))).catch(refusal);
      return isRefusal(reply) && (DENIED.test(reply.message) || /unknown command/.test(reply.message)) ? [name] : [];
    }),
  );
  const [denied] = await Promise.all([Promise.all(calls), redis.call("discard")]);
  return denied.flat();
}

/** Throws unless Redis is new enough and allows every command. Nothing else may be using the client. */
export async function checkServer(server: Server, redis: Redis): Promise<void> {
  const [, version = ""] = /^redis_version:(\S+)/m.exec(await redis.info("server")) ?? [];
  if (Number.parseInt(version, 10) < OLDEST) {
    throw server.unfit(`is version ${version}, which is too old. Use version ${OLDEST} or later.`);
  }
  // If the keys are denied, every command would seem to be.
  await redis.exists(runKey("check"));
  const denied = await deniedCommands(redis);
  if (denied.length > 0) {
    throw server.unfit(`does not allow ${list(denied)}. Allow that in this user's ACL, and do not rename it.`);
  }
}
