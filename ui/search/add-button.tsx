import { Check, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { isPinned, without, withPinned } from "../state/choices.js";
import { currentRoute, edit, useRoute } from "../state/route.js";

export function togglePinned(target: string): void {
  const { choices } = currentRoute();
  edit({ choices: (isPinned(choices, target) ? without : withPinned)(choices, target) });
}

/** Adds a file, or a part of one, to the selection, and takes it out again. */
export function AddButton({ target, label = "Add" }: { target: string; label?: string }): ReactNode {
  const isAdded = isPinned(useRoute().choices, target);
  return (
    <button
      type="button"
      className="small"
      aria-pressed={isAdded}
      aria-label={`${label}: ${target}`}
      title={isAdded ? "In the selection" : "Add to the selection"}
      onClick={() => togglePinned(target)}
    >
      {isAdded ? <Check /> : <Plus />} {label}
    </button>
  );
}
