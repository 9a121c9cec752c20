// The program of the process that finishes a workspace's index after a command has ended.
import { constants, setPriority } from "node:os";
import { systemClock } from "../core/clock.js";
import { Run } from "../core/run.js";
import { finishIndex } from "./finish-index.js";
import { Runtime } from "./runtime.js";

const [root = "", home = "", settingsFile = ""] = process.argv.slice(2);
setPriority(constants.priority.PRIORITY_LOW);
const runtime = new Runtime(home, settingsFile, systemClock);
try {
  await finishIndex({ root, run: new Run(), runtime });
} finally {
  await runtime.close();
}
