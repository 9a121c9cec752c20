import {
  Ban,
  Braces,
  ChevronDown,
  ChevronRight,
  File,
  FileText,
  type LucideIcon,
  Sparkles,
} from "lucide-react";
import type { MouseEvent, ReactNode } from "react";
import { type Choice, MODES, type Mode } from "../../../src/core/choices.js";
import { IconButton } from "../../parts/controls.js";
import { Spinner } from "../../parts/notices.js";
import { compact, escapeControls, nameOf, plural } from "../../parts/wording.js";
import { isBelow, MODE_LABELS, modeAt, parentOf } from "../../state/choices.js";
import { openFile } from "../../state/route.js";
import type { Row } from "./use-rows.js";

export const ROW_HEIGHT = 28;
const INDENT = 12;
export const MODE_ICONS: Readonly<Record<Mode, LucideIcon>> = {
  auto: Sparkles,
  full: FileText,
  map: Braces,
  off: Ban,
};

export type Shown = "source" | "signatures";

interface Props {
  row: Row;
  index: number;
  choices: readonly Choice[];
  /** How this file or folder appears in the prompt, if it does. */
  shown: Shown | undefined;
  isActive: boolean;
  isFlat: boolean;
  onChoose(): void;
  onToggle(): void;
  onMode(mode: Mode): void;
}

export function rowId(index: number): string {
  return `tree-row-${index}`;
}

export function TreeRow({
  row,
  index,
  choices,
  shown,
  isActive,
  isFlat,
  onChoose,
  onToggle,
  onMode,
}: Props): ReactNode {
  const { path, level, isOpen, tokens, isEstimate, fileCount } = row;
  const [mode, isFolder] = [modeAt(choices, path), row.type === "directory"];
  const [isOwn, isMixed] = [
    choices.some((choice) => choice.path === path),
    choices.some((choice) => isBelow(choice, path)),
  ];
  const name = escapeControls(nameOf(path)) || "All files";
  const size = `${isFolder ? `${plural(fileCount, "file")}, ` : ""}${isEstimate ? "about " : ""}${plural(tokens, "token")}`;
  const inPrompt = shown && `in the prompt as ${shown}`;
  const Icon = isFolder ? (isOpen ? ChevronDown : ChevronRight) : File;
  const set = (event: MouseEvent, wanted: Mode): void => {
    event.stopPropagation();
    onChoose();
    onMode(wanted);
  };
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: the tree handles the keys.
    // biome-ignore lint/a11y/useFocusableInteractive: the tree keeps the focus.
    <div
      id={rowId(index)}
      role="treeitem"
      className="tree-row"
      data-mode={mode}
      aria-level={level}
      aria-posinset={row.position}
      aria-setsize={row.siblings}
      aria-expanded={isFolder ? isOpen : undefined}
      aria-selected={isActive}
      style={{
        height: ROW_HEIGHT,
        transform: `translateY(${index * ROW_HEIGHT}px)`,
        paddingLeft: level * INDENT - 4,
      }}
      onClick={() => {
        onChoose();
        if (isFolder) onToggle();
      }}
      onDoubleClick={() => isFolder || openFile(path)}
    >
      {row.isLoading ? <Spinner /> : <Icon />}
      <span className="tree-name" title={escapeControls(path)}>
        {name}
        {isFlat && <span className="muted"> {escapeControls(parentOf(path))}</span>}
      </span>
      <span className="unseen">({[size, MODE_LABELS[mode], inPrompt].filter(Boolean).join(", ")})</span>
      {shown && <span className={`dot share-${shown}`} title={inPrompt} aria-hidden="true" />}
      <span className="tree-state" aria-hidden="true">
        {(mode !== "auto" || isOwn) && (
          <span className={`tag ${mode}${isOwn ? "" : " inherited"}`}>{MODE_LABELS[mode]}</span>
        )}
        {mode === "auto" && !isOwn && isMixed && path !== "" && (
          <span className="tag inherited">{isFolder ? "Mixed" : "Part"}</span>
        )}
      </span>
      <span className="tree-tokens" title={size} aria-hidden="true">
        {isEstimate && "~"}
        {compact(tokens)}
      </span>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: two quick clicks on a button must not open the file. */}
      <span className="tree-modes" onDoubleClick={(event) => event.stopPropagation()}>
        {MODES.map((each) => (
          <IconButton
            key={each}
            icon={MODE_ICONS[each]}
            label={MODE_LABELS[each]}
            className={`icon ${each}`}
            tabIndex={-1}
            aria-pressed={each === mode}
            onClick={(event) => set(event, each)}
          />
        ))}
      </span>
    </div>
  );
}
