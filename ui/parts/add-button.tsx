import { Check, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { isPinned } from "../state/choices.js";
import { useRoute } from "../state/route.js";
import { togglePinned } from "../state/selection.js";
import { firstClick } from "./focus.js";

/** A button that adds a file or part of a file to the selection, or removes it again. */
export function AddButton({ target, label = "Add" }: { target: string; label?: string }): ReactNode {
  const isAdded = isPinned(useRoute().choices, target);
  return (
    <button
      type="button"
      className="small"
      aria-pressed={isAdded}
      aria-label={`${label}: ${target}`}
      title={isAdded ? "In the selection" : "Add to the selection"}
      onClick={firstClick(() => togglePinned(target))}
    >
      {isAdded ? <Check /> : <Plus />} {label}
    </button>
  );
}
