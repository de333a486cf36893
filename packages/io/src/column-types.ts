import type { Columns } from "./context.js";
import type { Requests, Rest } from "./options.js";

/** The key in the result that a request, or a bare name, gives. */
export type KeyOf<Request> = Request extends string
  ? Request
  : Request extends { readonly key: infer Key extends string }
    ? Key
    : Request extends { readonly name: infer Name extends string }
      ? "key" extends keyof Request
        ? string
        : Name
      : never;

/** What a request, or a bare name, is read as. */
export type ValuesOf<Request> = Request extends { readonly type: "label" | "id" }
  ? string[]
  : Request extends string | { readonly name: string; readonly type?: "number" }
    ? Float64Array
    : Float64Array | string[];

/** The columns that the options `columns` and `rest` give, each with its own type. */
export type ColumnsOf<Asked extends Requests, Others extends Rest = undefined> = {
  [Each in Exclude<Asked[number], { readonly optional: true }> as KeyOf<Each>]: ValuesOf<Each>;
} & {
  [Each in Extract<Asked[number], { readonly optional: true }> as KeyOf<Each>]?: ValuesOf<Each>;
} & ("all" extends Others
    ? Columns
    : [Exclude<Others, 0 | undefined> | Extract<Asked["length"], 0>] extends [never]
      ? unknown
      : Record<string, Float64Array>);
