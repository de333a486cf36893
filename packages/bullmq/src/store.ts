// The layout of Redis, and each change to it that must be atomic.
import type { Redis } from "ioredis";

/** Milliseconds after its program's last sign of life that all the keys of a run expire. */
const LIFETIME = 120_000;

/** A hash of everything that a run's workers read: its open tasks, and its data by content. */
export const runKey = (run: string): string => `redeal:run:${run}`;
/** A list of the answers that a run has not read yet. Rows are kept out of BullMQ, which would store them twice, as JSON. */
export const repliesKey = (run: string): string => `redeal:replies:${run}`;
/** A sorted set of `threads:id` for each worker, by the time at which it is taken for dead. */
const rollKey = (queue: string): string => `redeal:workers:${queue}`;
const bullKey = (queue: string, name: string): string => `bull:${queue}:${name}`;

/** The keys that BullMQ keeps for a queue even when it has no jobs. */
const BOOKKEEPING = ["id", "events", "marker", "stalled"];

const NOW = "local time = redis.call('TIME'); local now = time[1] * 1000 + math.floor(time[2] / 1000)";

/** Stores a field of a run's hash, which is never without an expiry. */
export async function putField(redis: Redis, run: string, field: string, bytes: Buffer): Promise<void> {
  const script = "redis.call('HSET', KEYS[1], ARGV[1], ARGV[2]); redis.call('PEXPIRE', KEYS[1], ARGV[3])";
  await redis.eval(script, 1, runKey(run), field, bytes, LIFETIME);
}

/** Fails if Redis takes no more data, as when it is out of memory. It stores nothing: the key never exists. */
export async function checkWritable(redis: Redis, run: string): Promise<void> {
  await redis.set(`${runKey(run)}:absent`, "", "XX");
}

/** Counts a worker as alive for `lifetime` more milliseconds. With 0, it signs off. */
export async function answerRoll(redis: Redis, queue: string, member: string, lifetime: number): Promise<void> {
  const script = `${NOW}
    redis.call('ZADD', KEYS[1], now + ARGV[2], ARGV[1])
    redis.call('ZREMRANGEBYSCORE', KEYS[1], 0, now)
    for _, key in ipairs(KEYS) do
      if redis.call('PTTL', key) < tonumber(ARGV[2]) then redis.call('PEXPIRE', key, ARGV[2]) end
    end`;
  // BullMQ's workers write the queue's settings even when idle, and never remove them.
  await redis.eval(script, 2, rollKey(queue), bullKey(queue, "meta"), member, lifetime);
}

/** The number of threads of all living workers. */
export async function callRoll(redis: Redis, queue: string): Promise<number> {
  const members = await redis.eval(
    `${NOW}; return redis.call('ZRANGEBYSCORE', KEYS[1], now, '+inf')`,
    1,
    rollKey(queue),
  );
  return (members as string[]).reduce((threads, member) => threads + Number.parseInt(member, 10), 0);
}

/** Puts off the expiry of a run and some of its jobs. Returns the jobs that no longer exist. */
export async function keepAlive(redis: Redis, queue: string, run: string, jobs: readonly string[]): Promise<string[]> {
  const script = `local gone = {}
    for i, key in ipairs(KEYS) do
      if redis.call('PEXPIRE', key, ARGV[1]) == 0 and i < #ARGV then table.insert(gone, ARGV[i + 1]) end
    end
    return gone`;
  const names = [...jobs, ...BOOKKEEPING, "meta", "wait", "active"];
  const keys = [...names.map((name) => bullKey(queue, name)), runKey(run), repliesKey(run)];
  return (await redis.eval(script, keys.length, ...keys, LIFETIME, ...jobs)) as string[];
}

/** Delivers an answer, unless its task has been closed: a late one would be left behind. */
export async function postReply(redis: Redis, run: string, task: string, reply: Buffer): Promise<void> {
  const script = `if redis.call('HEXISTS', KEYS[1], ARGV[1]) == 0 then return end
    redis.call('RPUSH', KEYS[2], ARGV[2])
    redis.call('PEXPIRE', KEYS[2], ARGV[3])`;
  await redis.eval(script, 2, runKey(run), repliesKey(run), task, reply, LIFETIME);
}

/**
 * Removes jobs in any state, and the queue's bookkeeping if they were the last. BullMQ's own `remove` refuses a job
 * that is locked, as a dead worker's is, and logs each removal in Redis.
 */
export async function removeJobs(redis: Redis, queue: string, jobs: readonly string[]): Promise<void> {
  const script = `local wait, active, meta = KEYS[1], KEYS[2], KEYS[3]
    for i = 2, #ARGV do
      redis.call('LREM', wait, 0, ARGV[i])
      redis.call('LREM', active, 0, ARGV[i])
      redis.call('DEL', ARGV[1] .. ARGV[i], ARGV[1] .. ARGV[i] .. ':lock')
    end
    if redis.call('EXISTS', wait, active) > 0 then return end
    redis.call('HDEL', meta, 'opts.maxLenEvents')
    redis.call('DEL', unpack(KEYS, 4))`;
  const keys = ["wait", "active", "meta", ...BOOKKEEPING].map((name) => bullKey(queue, name));
  await redis.eval(script, keys.length, ...keys, bullKey(queue, ""), ...jobs);
}
