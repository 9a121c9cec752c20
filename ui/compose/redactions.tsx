import { EyeOff } from "lucide-react";
import type { ReactNode } from "react";
import type { Notice } from "../../src/core/notice.js";
import { Path } from "../parts/path.js";
import { plural } from "../parts/wording.js";
import { openFile } from "../state/route.js";
import { setMode } from "../state/selection.js";
import type { Preview } from "./use-preview.js";

const SHOWN = 50;

/** Recognises the warnings that `Redactions` shows in its own way. */
export function isAboutSecrets({ code }: Notice): boolean {
  return code === "secret_redacted" || code === "secret_exposed" || code === "more_secrets";
}

/** Lists a prompt's possible secrets. `canLeaveOut` offers to exclude a file, for a prompt made from the selection. */
export function Redactions({
  preview: { secrets, notices = [] },
  canLeaveOut,
}: {
  preview: Preview;
  canLeaveOut: boolean;
}): ReactNode {
  if (secrets.length === 0) return null;
  const isExposed = notices.some(({ code }) => code === "secret_exposed");
  const verb = secrets.length === 1 ? "is" : "are";
  return (
    <div className={`notice ${isExposed ? "failure" : "warning"}`}>
      <EyeOff />
      <div>
        <details open={isExposed}>
          <summary>
            {plural(secrets.length, "possible secret")} {verb}{" "}
            {isExposed ? "in the prompt, since the settings do not redact" : "redacted"}
          </summary>
          <ul className="findings" aria-label="Possible secrets">
            {secrets.slice(0, SHOWN).map(({ path, line, kind }) => (
              <li key={`${path}:${line} ${kind}`}>
                <Path path={path} suffix={`:${line} · ${kind}`} />
                {/* A secret in the task or in a commit message has a label in brackets, not a path. */}
                {!/^\(.*\)$/.test(path) && (
                  <span className="actions">
                    <button
                      type="button"
                      className="link"
                      onClick={() => openFile(path, { lines: String(line) })}
                    >
                      Open
                    </button>
                    {canLeaveOut && (
                      <button type="button" className="link" onClick={() => setMode(path, "off")}>
                        Leave out
                      </button>
                    )}
                  </span>
                )}
              </li>
            ))}
            {secrets.length > SHOWN && <li>and {secrets.length - SHOWN} more</li>}
          </ul>
        </details>
      </div>
    </div>
  );
}
