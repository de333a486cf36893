import { isRedealError } from "@redeal/core";
import { wordsOf } from "@redeal/core/engine";
import { analyse } from "./analyse.js";
import type { DataRequest, Report, StudyRequest } from "./requests.js";
import { simulate } from "./simulate.js";
import { inControls } from "./voice.js";

const report = (more: Report): void => postMessage(more);

addEventListener("message", async ({ data }: MessageEvent<DataRequest | StudyRequest>) => {
  try {
    await (data.kind === "data" ? analyse(data, report) : simulate(data, report));
    report({ finished: true });
  } catch (error) {
    report({
      finished: true,
      error: isRedealError(error) ? wordsOf(error.parts, inControls()) : `That did not work: ${error}`,
    });
  }
});
