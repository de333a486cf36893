import type { Columns } from "./context.js";
import type { Requests, Rest } from "./options.js";

type KeyOf<Request> = Request extends string
  ? Request
  : Request extends { readonly key: infer Key extends string }
    ? Key
    : Request extends { readonly name: infer Name extends string }
      ? "key" extends keyof Request
        ? string
        : Name
      : never;

type ValuesOfType<Type> = Type extends "label" | "id"
  ? string[]
  : Type extends "infer" | "class"
    ? Float64Array | string[]
    : Float64Array;

type ValuesOf<Request> = Request extends object
  ? ValuesOfType<"type" extends keyof Request ? Request["type"] : "number">
  : Float64Array;

/** A key that is only known to be some text says nothing by being optional. */
type Optional<Request> = Request extends object
  ? string extends KeyOf<Request>
    ? never
    : true extends Request["optional" & keyof Request]
      ? Request
      : never
  : never;

type Named<Request> = { [Each in Exclude<Request, Optional<Request>> as KeyOf<Each>]: ValuesOf<Each> } & {
  [Each in Optional<Request> as KeyOf<Each>]?: ValuesOf<Each>;
};

type Unnamed<Asked extends Requests, Others extends Rest> = "all" extends Others
  ? Columns
  : [Others, Asked] extends [0 | undefined, readonly [unknown, ...unknown[]]]
    ? unknown
    : [Others, string] extends [0 | undefined, KeyOf<Asked[number]>]
      ? unknown
      : Record<string, Float64Array>;

/** The columns that the options `columns` and `rest` give, each with its own type. */
export type ColumnsOf<Asked extends Requests, Others extends Rest = undefined> = Named<Asked[number]> &
  Unnamed<Asked, Others>;
