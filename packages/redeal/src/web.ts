/**
 * Runs on a browser's Web Workers.
 * @module
 */
import * as auto from "@redeal/auto";
import * as basic from "@redeal/basic";
import * as bca from "@redeal/bca";
import * as calibrated from "@redeal/calibrated";
import * as compare from "@redeal/compare";
import * as coverage from "@redeal/coverage";
import * as nonsmooth from "@redeal/nonsmooth";
import * as oob from "@redeal/oob";
import * as percentile from "@redeal/percentile";
import * as rank from "@redeal/rank";
import * as regression from "@redeal/regression";
import * as schemes from "@redeal/schemes";
import * as statistics from "@redeal/statistics";
import * as studentized from "@redeal/studentized";

export * from "@redeal/workers/web";

/** Every built-in plugin package by its id, for a worker file to pass to `serve`. */
export const builtIns: Readonly<Record<string, object>> = {
  "@redeal/auto": auto,
  "@redeal/basic": basic,
  "@redeal/bca": bca,
  "@redeal/calibrated": calibrated,
  "@redeal/compare": compare,
  "@redeal/coverage": coverage,
  "@redeal/nonsmooth": nonsmooth,
  "@redeal/oob": oob,
  "@redeal/percentile": percentile,
  "@redeal/rank": rank,
  "@redeal/regression": regression,
  "@redeal/schemes": schemes,
  "@redeal/statistics": statistics,
  "@redeal/studentized": studentized,
};
