// Every built-in statistic, interval and model. The worker runs them, and the menus are made from their descriptors.

import * as auto from "@redeal/auto";
import * as basic from "@redeal/basic";
import * as bca from "@redeal/bca";
import * as calibrated from "@redeal/calibrated";
import type { Descriptor, Factory, Interval, Regressor, Statistic } from "@redeal/core";
import { factoriesIn } from "@redeal/core/engine";
import * as nonsmooth from "@redeal/nonsmooth";
import * as percentile from "@redeal/percentile";
import * as regression from "@redeal/regression";
import * as statistics from "@redeal/statistics";
import * as studentized from "@redeal/studentized";

type Offered<T> = Readonly<Record<string, Factory<(...args: unknown[]) => T>>>;

/** By the names in their descriptors, so that one with two exports is offered once. */
function offered<T>(kind: Descriptor["kind"], modules: readonly object[]): Offered<T> {
  const factories = modules.flatMap((module) => factoriesIn(module, kind));
  return Object.fromEntries(factories.map(([, factory]) => [factory.descriptor.name, factory])) as Offered<T>;
}

export const STATISTICS = offered<Statistic>("statistic", [statistics]);

export const MODELS = offered<Regressor>("model", [regression]);

/** The default comes first, and the parts that it is made of last. */
const IN_ORDER = [{ auto: auto.auto }, percentile, basic, bca, studentized, calibrated, nonsmooth, auto];

export const INTERVALS = offered<Interval>("interval", IN_ORDER);
