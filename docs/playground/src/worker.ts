import { isRedealError } from "@redeal/core";
import { analyse } from "./analyse.js";
import type { Report, Request } from "./requests.js";
import { simulate } from "./simulate.js";
import { adviceOf } from "./voice.js";

const report = (more: Report): void => postMessage(more);

addEventListener("message", async ({ data }: MessageEvent<Request>) => {
  try {
    await (data.kind === "data" ? analyse(data, report) : simulate(data, report));
    report({ finished: true });
  } catch (error) {
    report({ finished: true, error: adviceOf(isRedealError(error) ? error.parts : `That did not work: ${error}`) });
  }
});
