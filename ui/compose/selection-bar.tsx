import { Redo2, Undo2, X } from "lucide-react";
import type { ReactNode } from "react";
import { useWorkspace } from "../api/client.js";
import { IconButton } from "../parts/controls.js";
import { firstClick, useFocusInList } from "../parts/focus.js";
import { Path } from "../parts/path.js";
import { MODE_LABELS } from "../state/choices.js";
import { choose, redo, undo, useUndo } from "../state/draft.js";
import { useRoute } from "../state/route.js";
import { remove } from "../state/selection.js";
import { SavedSelections } from "./saved-selections.js";

/** Lists the current choices, with undo and redo. */
export function SelectionBar(): ReactNode {
  const [workspace, { choices }, { canUndo, canRedo }] = [useWorkspace(), useRoute(), useUndo()];
  const list = useFocusInList();
  return (
    <section className="selection" aria-label="Selection">
      <div className="selection-head">
        <h2 className="heading">
          Selection <span className="count">{choices.length}</span>
        </h2>
        {choices.length > 0 && (
          <button type="button" className="link" onClick={() => choose(() => [], "")}>
            Reset
          </button>
        )}
        <IconButton icon={Undo2} label="Undo the last change" disabled={!canUndo} onClick={undo} />
        <IconButton icon={Redo2} label="Redo" disabled={!canRedo} onClick={redo} />
      </div>
      <ul ref={list} className="chosen" aria-label="Choices" tabIndex={-1}>
        {choices.map(({ path, mode }) => (
          <li key={path}>
            <Path path={path || "All files"} />
            <span className={`tag ${mode}`}>{MODE_LABELS[mode]}</span>
            <IconButton
              icon={X}
              label={`Remove ${path || "all files"} from the selection`}
              onClick={firstClick(() => remove(path))}
            />
          </li>
        ))}
      </ul>
      {workspace !== "" && <SavedSelections />}
    </section>
  );
}
