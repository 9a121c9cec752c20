import { packageFile } from "../../core/package-files.js";
import { Thread } from "../../core/thread.js";
import type { RegexJob, RegexReply } from "./regex-engine.js";

export type RegexThread = Thread<RegexJob, RegexReply>;

/** Starting the engine takes far longer than a search, so one idle thread is kept for this long. */
const IDLE_MS = 30_000;

let spare: { thread: RegexThread; timer: NodeJS.Timeout } | undefined;

/** Takes the idle thread or creates a thread. The caller has exclusive use of it until releasing it. */
export function takeRegexThread(): RegexThread {
  const taken = spare;
  spare = undefined;
  clearTimeout(taken?.timer);
  return taken?.thread ?? new Thread(packageFile("dist/queries/grep/regex-thread.js"));
}

/** Keeps the thread for reuse, or stops it. Neither an idle thread nor its timer keeps the process alive. */
export async function releaseRegexThread(thread: RegexThread): Promise<void> {
  if (spare || !thread.isStarted || thread.load > 0) return thread.stop();
  spare = { thread, timer: setTimeout(() => void stopSpareRegexThread(), IDLE_MS).unref() };
}

export async function stopSpareRegexThread(): Promise<void> {
  if (spare) await takeRegexThread().stop();
}
