import type { ReactNode } from "react";
import type { Assessment } from "../../src/rank/confidence.js";
import { escapeControls } from "./wording.js";

const LEVELS = {
  high: { tone: "good", meaning: "A right file is very likely among the first" },
  medium: { tone: "warning", meaning: "Check that the right files are here" },
  low: { tone: "failure", meaning: "Little matches. Try the code's own words, or choose a file" },
} as const;

/** Shows how far an answer can be trusted. */
export function Confidence({ confidence, unmatched = [] }: Partial<Assessment>): ReactNode {
  if (!confidence) return null;
  const { tone, meaning } = LEVELS[confidence];
  return (
    <div className="assessment">
      <p>
        <span className={`tag ${tone}`}>Confidence: {confidence}</span>{" "}
        <span className="muted">{meaning}</span>
      </p>
      {unmatched.length > 0 && (
        <p>
          <span className="tag warning">In no file</span> {escapeControls(unmatched.join(", "))}
        </p>
      )}
    </div>
  );
}
