import { spawn } from "node:child_process";
import { once } from "node:events";
import { homeVariables } from "../../config/places.js";
import { codeOf } from "../../core/errors.js";
import { packageFile } from "../../core/package-files.js";

/** A workspace for the resident process to take over. */
export interface Handover {
  workspace: string;
  /**
   * `files` only watches the workspace, and `index` also keeps its index current. `completion` also finishes what an
   * answer did not wait for, which may include a remote embedder's vectors.
   */
  need: "files" | "index" | "completion";
}

/**
 * Starts a resident process, which passes its work on if another is already running. The caller must call the returned
 * function to hand over that work. Returns undefined if the system cannot start a process.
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
        // The child inherits no output, or a reader of this process's output would wait for the child too.
        stdio: ["pipe", "ignore", "ignore"],
        env: { ...process.env, ...homeVariables(home), REPOBRIEF_SETTINGS: settingsFile },
        detached: true,
        windowsHide: true,
      },
    );
    await once(child, "spawn");
    child.unref();
    // If the child has already ended, it takes no work, and the next command starts another.
    child.stdin.on("error", () => child.stdin.destroy());
    return (handover) =>
      new Promise((done) => child.stdin.end(JSON.stringify(handover ?? null), () => done()));
  } catch (error) {
    if (codeOf(error) !== undefined) return undefined;
    throw error;
  }
}
