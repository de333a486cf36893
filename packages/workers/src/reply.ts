import { RedealError } from "@redeal/core";

/** A thrown value as data. Cloning an error would lose its name and its code. */
type Thrown =
  | { readonly value: unknown }
  | {
      readonly name: string;
      readonly message: string;
      readonly stack?: string;
      readonly fields: Readonly<Record<string, unknown>>;
      readonly cause?: Thrown;
    };

/** What a worker answers to a range. @internal */
export type Reply = { readonly rows: Float64Array } | { readonly thrown: Thrown };

/** A chain of causes can be a ring. */
const DEEPEST_CAUSE = 8;
const KINDS = [EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError];

function cloneable(value: unknown): unknown {
  try {
    return structuredClone(value);
  } catch {
    return Object.prototype.toString.call(value);
  }
}

function pack(error: unknown, depth: number): Thrown {
  if (!(error instanceof Error)) return { value: cloneable(error) };
  const fields = Object.entries(error).filter(([key]) => key !== "cause");
  return {
    name: String(error.name),
    message: String(error.message),
    stack: error.stack,
    fields: Object.fromEntries(fields.map(([key, value]) => [key, cloneable(value)])),
    cause: "cause" in error && depth < DEEPEST_CAUSE ? pack(error.cause, depth + 1) : undefined,
  };
}

function unpack(thrown: Thrown): unknown {
  if ("value" in thrown) return thrown.value;
  const { name, message, stack, fields, cause } = thrown;
  const options = cause && { cause: unpack(cause) };
  const error: Error =
    name === "RedealError"
      ? new RedealError(String(fields.code), message, options)
      : new (KINDS.find((kind) => kind.name === name) ?? Error)(message, options);
  if (error.name !== name) error.name = name;
  error.stack = stack;
  return Object.defineProperties(error, Object.getOwnPropertyDescriptors(fields));
}

/** The rows, or what was thrown instead, in a form that can be cloned. @internal */
export function replyWith(rows: Promise<Float64Array>): Promise<Reply> {
  return rows.then(
    (filled) => ({ rows: filled }),
    (error) => ({ thrown: pack(error, 0) }),
  );
}

/** The rows of a reply. Throws what the worker threw. @internal */
export function readReply(reply: Reply): Float64Array {
  if ("thrown" in reply) throw unpack(reply.thrown);
  return reply.rows;
}
