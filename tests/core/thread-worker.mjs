import { setTimeout } from "node:timers/promises";
import { threadId } from "node:worker_threads";
import { RepobriefError } from "../../dist/core/errors.js";
import { serveJobs } from "../../dist/core/thread.js";

const actions = {
  echo: (value) => value,
  id: () => threadId,
  sleep: (ms) => setTimeout(ms, ms),
  hang: () => {
    for (;;);
  },
  exit: () => process.exit(3),
  trap: () => Promise.reject(new WebAssembly.RuntimeError("unreachable")),
  fail: (code) => Promise.reject(Object.assign(new Error("It failed."), { code })),
  refuse: () => Promise.reject(new RepobriefError("storage_failed", "The disk is full.", "Free some space.")),
  replyWithFunction: () => () => 1,
};

serveJobs(([action, value]) => actions[action](value));
