import { isRedealError, RedealError, type Steps, show } from "@redeal/core";

/** An error of ours, saying which group it is about. */
function placed(group: string, error: unknown): unknown {
  if (!isRedealError(error)) return error;
  return new RedealError(error.code, `In ${show(group)}: ${error.message}`, { cause: error.cause });
}

/** Does `action`, naming `group` in any error. */
export function inGroup<T>(group: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    throw placed(group, error);
  }
}

/** {@link inGroup} for steps. */
export function* stepsInGroup<T>(group: string, steps: Steps<T>): Steps<T> {
  try {
    return yield* steps;
  } catch (error) {
    throw placed(group, error);
  }
}
