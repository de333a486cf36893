import { checkOptions } from "../messages/checks.js";
import { RedealError } from "../messages/errors.js";
import { type Origin, portable } from "./recipe.js";

/** What a factory takes. Its arguments are the `parameter`, then the `columns`, then an object of `options`. */
export interface Descriptor {
  /** The kind of plugin that it makes. */
  readonly kind: "statistic" | "interval" | "scheme" | "model";
  /** The name that it is exported under. */
  readonly name: string;
  /** What it is typed as where its kind is plain, if a plugin of another kind is exported under that name. */
  readonly short?: string;
  /** What a menu calls it. Default: its name. */
  readonly title?: string;
  /** A leading argument: a usual value for it, and whether it may be a list. */
  readonly parameter?: {
    /** A usual value, for help and menus to show. */
    readonly example: number | string;
    /** Whether it may be a list. */
    readonly several?: boolean;
  };
  /** The role of each column in turn, and what it holds: numbers, labels, or classes, which may be either. */
  readonly columns?: Readonly<Record<string, "number" | "label" | "class">>;
  /** The keys of its options that can be typed, in the order in which they may be given without their names. */
  readonly options?: readonly string[];
  /** The keys that only a program can give. */
  readonly programOptions?: readonly string[];
}

/** A function that makes a plugin, and says what it takes. */
export type Factory<F = (...args: never[]) => object> = F & { readonly descriptor: Descriptor };

/** Whether these are the arguments of a callback, as in `columns.map(mean)`. */
const isCallback = ([item, index, all]: unknown[]): boolean => Array.isArray(all) && all[index as number] === item;

function checkArguments(descriptor: Descriptor, args: unknown[]): unknown[] {
  const { name, parameter, columns = {}, options = [], programOptions = [] } = descriptor;
  const count = Number(parameter !== undefined) + Object.keys(columns).length;
  const [given, ...surplus] = args.slice(count);
  if (surplus.some((arg) => arg !== undefined)) {
    throw new RedealError("INVALID_OPTION", `${name} was given ${args.length} arguments, which is more than it takes.`);
  }
  if (given === undefined) return args.slice(0, count);
  checkOptions(name, given, [...options, ...programOptions]);
  return [...args.slice(0, count), { ...given }];
}

/**
 * Makes `make` a factory: it refuses arguments that `descriptor` does not list, its plugins run on workers, and the
 * command line and the playground can offer it. Export it from `origin` under the descriptor's name.
 */
export function factory<F extends (...args: never[]) => object>(
  origin: Origin,
  descriptor: Descriptor,
  make: F,
): Factory<F> {
  const checked = (...given: unknown[]): object => {
    const args = checkArguments(descriptor, isCallback(given) ? given.slice(0, 1) : given);
    return portable(origin, descriptor.name, args, make(...(args as never[])));
  };
  Object.defineProperty(checked, "name", { value: descriptor.name });
  return Object.assign(checked as unknown as F, { descriptor });
}

/** Whether a value is a factory. */
export function isFactory(value: unknown): value is Factory {
  return typeof value === "function" && "descriptor" in value;
}

/** The factories of one kind that a module exports, by their exported names. */
export function factoriesIn(module: object, kind: Descriptor["kind"]): [name: string, factory: Factory][] {
  return Object.entries(module).filter(([, value]) => isFactory(value) && value.descriptor.kind === kind);
}
