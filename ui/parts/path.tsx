import type { ReactNode } from "react";
import { escapeControls, nameOf } from "./wording.js";

/** Shows a path. When there is too little room, the folders are shortened before the file's name. */
export function Path({ path, suffix }: { path: string; suffix?: string }): ReactNode {
  const name = nameOf(path);
  return (
    <span className="path" title={escapeControls(path + (suffix ?? ""))}>
      <span className="path-folder">{escapeControls(path.slice(0, path.length - name.length))}</span>
      <span className="path-name">
        {escapeControls(name)}
        {suffix && <span className="muted">{escapeControls(suffix)}</span>}
      </span>
    </span>
  );
}
