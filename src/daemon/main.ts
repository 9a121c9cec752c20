// The program of the resident process. Its standard input names the workspace to take over, once its starter is done.
import { mkdirSync } from "node:fs";
import { constants, setPriority } from "node:os";
import { join, parse } from "node:path";
import { text } from "node:stream/consumers";
import { defaultHome } from "../config/places.js";
import { codeOf } from "../core/errors.js";
import { type Handover, startResident } from "../service/scheduling/start-resident.js";
import { ask, LONG_PATIENCE_MS } from "./client.js";
import { awaitStart, claimStart, markClaimFailed, releaseClaim } from "./control.js";
import { Host } from "./host.js";
import { reasonToEnd } from "./lifetime.js";
import { daemonFolder, readNote } from "./note.js";
import { currentBuild, currentSetup } from "./setup.js";
import { ServiceThread } from "./threaded-service.js";

const TICK_MS = 1000;
/** How long the writes in flight get to end. Every write is safe to cut short. */
const GRACE_MS = 3000;

const [home, setup] = [defaultHome(), currentSetup()];
const handedOver: Promise<Handover | null> = text(process.stdin).then((given) => JSON.parse(given || "null"));
// Nothing of the starter's may be kept in use: its folder may be removed, and its temporary folder with it.
process.chdir(parse(process.execPath).root);
const scratch = join(daemonFolder(home), "tmp");
const thread = new ServiceThread({ watch: true, cwd: setup.cwd, env: { TMPDIR: scratch } });
const host = new Host({ home, setup, isServer: false, thread, onStop: () => void end() });
let ticker: NodeJS.Timeout | undefined;
thread.lost.catch(() => end());
for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"] as const) process.once(signal, () => void end());

if (await becomeResident()) {
  ticker = setInterval(tick, TICK_MS);
  const handover = await handedOver;
  if (handover) await thread.perform({ type: "handover", handover });
} else {
  const handover = await handedOver;
  if (handover) await passOn(handover);
  await end();
}

async function becomeResident(): Promise<boolean> {
  if (!process.argv.includes("--claimed") && !claimStart(home)) {
    await awaitStart(home);
    return false;
  }
  try {
    mkdirSync(scratch, { recursive: true, mode: 0o700 });
    const isResident = await host.open();
    releaseClaim(home);
    return isResident;
  } catch (error) {
    markClaimFailed(home);
    // Sockets are forbidden here.
    if (codeOf(error) !== undefined) return false;
    throw error;
  }
}

/** An answer has promised that its index will be finished. If no resident process will do that, this one does. */
async function passOn(handover: Handover): Promise<void> {
  const answer = await ask(
    readNote(home),
    { type: "handover", handover, setup },
    { patienceMs: LONG_PATIENCE_MS },
  );
  if (typeof answer === "object" || handover.need !== "completion") return;
  setPriority(constants.priority.PRIORITY_LOW);
  await thread.perform({ type: "finish", workspace: handover.workspace });
}

function tick(): void {
  const reason = reasonToEnd({
    ...thread.health,
    isReachable: host.isReachable,
    isOutdated: currentBuild() !== setup.build,
    missedChecks: thread.missedChecks,
    idleMs: performance.now() - (host.idleSince ?? performance.now()),
    residentBytes: process.memoryUsage.rss(),
  });
  if (reason) void end({ hasSuccessor: reason === "large" });
}

/** A successor holds no workspace, so it is small, and the next command need not wait for its start. */
async function end({ hasSuccessor = false } = {}): Promise<void> {
  clearInterval(ticker);
  host.close();
  if (hasSuccessor && claimStart(home)) {
    const handOver = await startResident(home, setup.settingsFile, { hasClaim: true });
    await handOver?.(undefined);
  }
  setTimeout(() => process.exit(), GRACE_MS);
  await Promise.allSettled([thread.service.close()]);
  process.exit();
}
