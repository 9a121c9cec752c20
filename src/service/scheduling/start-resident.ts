import { spawn } from "node:child_process";
import { once } from "node:events";
import { homeVariables } from "../../config/places.js";
import { codeOf } from "../../core/errors.js";
import { packageFile } from "../../core/package-files.js";

/** A workspace for the resident process to take over. */
export interface Handover {
  workspace: string;
  /**
   * `files` has it watched, and `index` also keeps its index current. `completion` also finishes what an answer
   * did not wait for, which may be the vectors of a remote embedder.
   */
  need: "files" | "index" | "completion";
}

/**
 * Starts the program of the resident process, which passes its work on if one is running. The function that it
 * gives must be called, to say what that work is. It gives undefined if the system has no room for a process.
 */
export async function startResident(
  home: string,
  settingsFile: string,
  { hasClaim }: { hasClaim: boolean },
): Promise<((handover: Handover | undefined) => Promise<void>) | undefined> {
  try {
    const child = spawn(
      process.execPath,
      [packageFile("dist/daemon/main.js"), ...(hasClaim ? ["--claimed"] : [])],
      {
        // Whoever reads this process's output would otherwise wait for that one too.
        stdio: ["pipe", "ignore", "ignore"],
        env: { ...process.env, ...homeVariables(home), REPOBRIEF_SETTINGS: settingsFile },
        detached: true,
        windowsHide: true,
      },
    );
    await once(child, "spawn");
    child.unref();
    // A process that has ended by now takes no work, and the next command starts another.
    child.stdin.on("error", () => child.stdin.destroy());
    return (handover) =>
      new Promise((done) => child.stdin.end(JSON.stringify(handover ?? null), () => done()));
  } catch (error) {
    if (codeOf(error) !== undefined) return undefined;
    throw error;
  }
}
