// The program of the process that makes a workspace's vectors after a command has ended.
import { constants, setPriority } from "node:os";
import { systemClock } from "../core/clock.js";
import { Run } from "../core/run.js";
import { Runtime } from "./runtime.js";
import { finishVectors } from "./vectors.js";

const [root = "", home = "", settingsFile = ""] = process.argv.slice(2);
setPriority(constants.priority.PRIORITY_LOW);
const runtime = new Runtime(home, settingsFile, systemClock);
try {
  await finishVectors({ root, run: new Run(), runtime });
} finally {
  await runtime.close();
}
