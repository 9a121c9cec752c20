import type { ReactNode } from "react";
import { flushSync } from "react-dom";
import { Dialog } from "../parts/controls.js";
import { COMMAND_KEY, isPlainKey, isTyping, useKeys } from "../parts/keys.js";
import { VIEWS, type View } from "../state/address.js";
import { redo, undo } from "../state/draft.js";
import { go } from "../state/route.js";

/** For each key, the view to open and the id of the field to focus. */
const FIELDS: Readonly<Record<string, [View, string]>> = {
  "/": ["search", "query"],
  t: ["compose", "task"],
  p: ["compose", "find"],
};

const SHORTCUTS = {
  Anywhere: [
    ["1 2 3 4", "Compose, Search, Status, Review"],
    ["t", "Write the task"],
    ["p", "Find a file"],
    ["/", "Search"],
    [`${COMMAND_KEY} Z`, "Undo a change of the selection. With Shift, redo it"],
    ["Esc", "Leave a field"],
    ["?", "This list"],
  ],
  Compose: [
    [`${COMMAND_KEY} Enter`, "Copy the prompt"],
    ["↑ ↓ ← →", "Move in the tree"],
    ["a f m o", "Automatic, full, code map, off"],
    ["Space", "Full, or back to automatic"],
    ["Enter", "Open the file or folder"],
  ],
  Search: [
    ["↑ ↓", "Move among the results"],
    ["Enter", "Open one in its file"],
    ["a", "Add it to the selection"],
  ],
} as const;

export function useShortcuts(showList: () => void): void {
  useKeys((event) => {
    const { key, target } = event;
    if (key === "Escape" && !isPlainKey(event) && target instanceof HTMLElement) {
      target.blur();
      return true;
    }
    if ((event.ctrlKey || event.metaKey) && key.toLowerCase() === "z" && !isTyping(target)) {
      (event.shiftKey ? redo : undo)();
      return true;
    }
    if (!isPlainKey(event)) return false;
    const [view = VIEWS[Number(key) - 1], id] = FIELDS[key] ?? [];
    if (view)
      flushSync(() => go({ view, ...(id === "query" && { file: "", lines: "", at: "", symbol: "" }) }));
    if (id) document.getElementById(id)?.focus();
    if (key === "?") showList();
    return view !== undefined || key === "?";
  });
}

export function ShortcutList({ onClose }: { onClose(): void }): ReactNode {
  return (
    <Dialog title="Keyboard shortcuts" onClose={onClose}>
      {Object.entries(SHORTCUTS).map(([place, shortcuts]) => (
        <section key={place}>
          <h3 className="heading">{place}</h3>
          <dl className="facts">
            {shortcuts.map(([keys, meaning]) => (
              <div key={meaning}>
                <dt>
                  {keys.split(" ").map((key) => (
                    <kbd key={key}>{key}</kbd>
                  ))}
                </dt>
                <dd>{meaning}</dd>
              </div>
            ))}
          </dl>
        </section>
      ))}
      <div className="dialog-actions">
        <button type="button" onClick={onClose}>
          Close
        </button>
      </div>
    </Dialog>
  );
}
