// The entry point of the resident process. The command that started it writes to its standard input which workspace to
// take over, once that command has finished.
import { mkdirSync } from "node:fs";
import { constants, setPriority } from "node:os";
import { join, parse } from "node:path";
import { text } from "node:stream/consumers";
import { defaultHome } from "../config/places.js";
import { codeOf } from "../core/errors.js";
import type { Handover } from "../service/scheduling/start-resident.js";
import { ask, LONG_PATIENCE_MS } from "./client.js";
import { awaitStart, claimStart, markClaimFailed, releaseClaim } from "./control.js";
import { registerFinisher } from "./finishers.js";
import { Host } from "./host.js";
import { reasonToEnd } from "./lifetime.js";
import { daemonFolder, readNote } from "./note.js";
import { currentBuild, currentSetup } from "./setup.js";
import { Supervisor } from "./supervisor.js";

const TICK_MS = 1000;

const [home, setup] = [defaultHome(), currentSetup()];
const handedOver: Promise<Handover | null> = text(process.stdin).then((given) => JSON.parse(given || "null"));
// The process must not hold on to the starting command's folder or temporary folder, since both may be removed.
process.chdir(parse(process.execPath).root);
const scratch = join(daemonFolder(home), "tmp");
const supervisor = new Supervisor({ watch: true, cwd: setup.cwd, env: { TMPDIR: scratch } });
const host = new Host({ home, setup, isServer: false, supervisor, onStop: () => void end() });
const unregister = registerFinisher(home, () => void end());
let ticker: NodeJS.Timeout | undefined;
supervisor.lost.catch(() => end());
for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"] as const) process.once(signal, () => void end());

if (await becomeResident()) {
  unregister();
  supervisor.wake();
  ticker = setInterval(tick, TICK_MS);
  const handover = await handedOver;
  if (handover) await supervisor.perform({ type: "handover", handover });
} else {
  const handover = await handedOver;
  try {
    if (handover) await passOn(handover);
  } finally {
    await end();
  }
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

/** Hands a workspace to the resident process. If none takes it, this process finishes the index as promised. */
async function passOn(handover: Handover): Promise<void> {
  const answer = await ask(
    readNote(home),
    { type: "handover", handover, setup },
    { patienceMs: LONG_PATIENCE_MS },
  );
  if (typeof answer === "object" || handover.need !== "completion") return;
  setPriority(constants.priority.PRIORITY_LOW);
  await supervisor.perform({ type: "finish", workspace: handover.workspace });
}

function tick(): void {
  const reason = reasonToEnd({
    ...supervisor.vitals,
    isReachable: host.isReachable,
    isOutdated: currentBuild() !== setup.build,
    idleMs: performance.now() - (host.idleSince ?? performance.now()),
  });
  if (reason) void end();
}

async function end(): Promise<void> {
  clearInterval(ticker);
  host.close();
  unregister();
  await supervisor.service.close();
  process.exit();
}
