import type { Progress } from "@redeal/core";
import type { SingleBar } from "cli-progress";

/** Milliseconds before a job counts as long. */
const PATIENCE = 500;

/** A progress bar on standard error. */
export interface ProgressBar {
  update(progress: Progress): void;
  clear(): Promise<void>;
}

function timeLeft(seconds: number): string {
  if (!Number.isFinite(seconds)) return "";
  if (seconds < 90) return `${Math.ceil(seconds)} s left`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min left` : `${(seconds / 3600).toFixed(1)} h left`;
}

const isTerminal = (): boolean => process.stderr.isTTY && process.env.TERM !== "dumb";

/** Replaces the terminal's last line with a few words, at once. The next output overwrites them. */
export function showStatus(words: string): void {
  if (isTerminal()) process.stderr.write(`\x1b[2K${words}\r`);
}

/** A bar that appears once a job is long, or undefined if there is no terminal to draw it on. */
export function progressBar(): ProgressBar | undefined {
  const { stderr } = process;
  if (!isTerminal()) return undefined;
  const shownFrom = performance.now() + PATIENCE;
  let bar: Promise<SingleBar> | undefined;
  let last: Progress = { pass: "", done: 0, total: 1 };
  let first = { done: 0, time: 0 };

  function line(): string {
    const { pass, done, total } = last;
    if (!Number.isFinite(total)) return `${done.toLocaleString("en-US")} ${pass} read`;
    const pace = (performance.now() - first.time) / 1000 / (done - first.done);
    const label = pass.replace(/[^\w ].*/s, "");
    const words = ` ${Math.floor((100 * done) / total)}% ${label}  ${timeLeft(pace * (total - done))}`;
    const width = Math.max(0, Math.min(30, (stderr.columns || 80) - 40));
    return "█".repeat(Math.round((width * done) / total)).padEnd(width, "░") + words;
  }

  async function open(): Promise<SingleBar> {
    const { default: library } = await import("cli-progress");
    // The cursor and line wrapping are left alone, so that Ctrl-C has nothing to restore.
    const opened = new library.SingleBar({ format: line, linewrap: true, clearOnComplete: true, gracefulExit: false });
    opened.start(1, 0);
    return opened;
  }

  return {
    update(progress) {
      const now = performance.now();
      if (progress.pass !== last.pass || progress.done < last.done) first = { done: progress.done, time: now };
      last = progress;
      // Preparing never yields, so a bar would come too late.
      if (progress.pass === "preparing" && !bar) return showStatus(progress.done < progress.total ? "preparing…" : "");
      if (now > shownFrom) bar ??= open();
    },
    async clear() {
      if (last.pass === "preparing") showStatus("");
      (await bar)?.stop();
    },
  };
}
