import { useVirtualizer } from "@tanstack/react-virtual";
import { FolderX, Search } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useMemo, useRef, useState } from "react";
import type { Mode } from "../../../src/core/choices.js";
import { isPlainKey } from "../../parts/keys.js";
import { Empty, Failure, Loading } from "../../parts/notices.js";
import { formatNumber } from "../../parts/wording.js";
import { modeAt, parentOf } from "../../state/choices.js";
import { openFile, useRoute } from "../../state/route.js";
import { setMode } from "../../state/selection.js";
import { useDebounced } from "../../state/typing.js";
import type { Preview } from "../use-preview.js";
import { ROW_HEIGHT, rowId, type Shown, TreeRow } from "./tree-row.js";
import { type Row, type Rows, useRows } from "./use-rows.js";

const MODE_KEYS: Readonly<Record<string, Mode>> = { a: "auto", f: "full", m: "map", o: "off" };
const PAGE_ROWS = 15;

/** Maps each path to how it appears in the prompt. A folder counts as source if any file in it does. */
function shownIn(preview: Preview | undefined): Map<string, Shown> {
  const shown = new Map<string, Shown>();
  for (const { path, kind } of preview?.breakdown?.pieces ?? [])
    for (let each = path; each !== "" && shown.get(each) !== "source"; each = parentOf(each))
      shown.set(each, kind);
  return shown;
}

export function FileTree({ preview }: { preview: Preview | undefined }): ReactNode {
  const [text, setText] = useState("");
  const find = useDebounced(text.trim(), 150);
  const { rows, unlisted, error, setOpen } = useRows(find);
  const shown = useMemo(() => shownIn(preview), [preview]);
  const enterTree = (event: KeyboardEvent): void => {
    if (event.key !== "ArrowDown" && event.key !== "Enter") return;
    event.preventDefault();
    document.getElementById("tree")?.focus();
  };
  return (
    <>
      <div className="pane-head">
        <div className="search-box">
          <Search />
          <input
            id="find"
            type="search"
            aria-label="Find a file"
            placeholder="Find a file"
            autoComplete="off"
            spellCheck={false}
            value={text}
            onChange={({ target }) => setText(target.value)}
            onKeyDown={enterTree}
          />
        </div>
      </div>
      <Failure error={error} />
      <div className="tree-room">
        {!rows && !error && <Loading title="Listing the files…" />}
        {rows?.length === 0 && (
          <Empty
            icon={FolderX}
            title={find ? "No path has those words" : "The workspace has no usable files"}
          >
            <p>Ignored and skipped files are not listed.</p>
          </Empty>
        )}
        {rows && rows.length > 0 && (
          <Tree key={find} rows={rows} setOpen={setOpen} shown={shown} isFlat={find !== ""} />
        )}
      </div>
      {unlisted > 0 && <p className="more muted">{formatNumber(unlisted)} more match. Add a word.</p>}
    </>
  );
}

interface TreeProps extends Pick<Rows, "setOpen"> {
  rows: readonly Row[];
  shown: ReadonlyMap<string, Shown>;
  isFlat: boolean;
}

/** Only the rows in view are rendered, so the tree itself holds the focus and names the active row. */
function Tree({ rows, setOpen, shown, isFlat }: TreeProps): ReactNode {
  const { choices } = useRoute();
  const box = useRef<HTMLDivElement>(null);
  const [activePath, setActivePath] = useState<string>();
  const active = useMemo(
    () =>
      Math.max(
        0,
        rows.findIndex(({ path }) => path === activePath),
      ),
    [rows, activePath],
  );
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => box.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 12,
  });
  const items = list.getVirtualItems();

  const moveTo = (wanted: number): void => {
    const index = Math.max(0, Math.min(rows.length - 1, wanted));
    setActivePath(rows[index]?.path);
    list.scrollToIndex(index);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const { path, type, isOpen } = rows[active] as Row;
    const mode = MODE_KEYS[event.key];
    const parent = (): number => rows.findIndex((row) => row.path === parentOf(path));
    const actions: Record<string, () => void> = {
      ArrowDown: () => moveTo(active + 1),
      ArrowUp: () => moveTo(active - 1),
      PageDown: () => moveTo(active + PAGE_ROWS),
      PageUp: () => moveTo(active - PAGE_ROWS),
      Home: () => moveTo(0),
      End: () => moveTo(rows.length),
      ArrowRight: () => type === "directory" && (isOpen ? moveTo(active + 1) : setOpen(path, true)),
      ArrowLeft: () => (isOpen ? setOpen(path, false) : isFlat || moveTo(parent())),
      Enter: () => (type === "file" ? openFile(path) : setOpen(path, !isOpen)),
      " ": () => setMode(path, modeAt(choices, path) === "full" ? "auto" : "full"),
    };
    const action = mode ? (): void => setMode(path, mode) : actions[event.key];
    if (!action || !isPlainKey(event)) return;
    event.preventDefault();
    action();
  };
  return (
    <div
      id="tree"
      ref={box}
      className="tree"
      role="tree"
      aria-label="Files"
      tabIndex={0}
      aria-activedescendant={items.some(({ index }) => index === active) ? rowId(active) : undefined}
      onKeyDown={onKeyDown}
    >
      <div role="presentation" style={{ height: list.getTotalSize() }}>
        {items.map(({ index }) => {
          const row = rows[index] as Row;
          const choose = (): void => {
            setActivePath(row.path);
            box.current?.focus();
          };
          return (
            <TreeRow
              key={row.path}
              {...{ row, index, choices, isFlat }}
              shown={shown.get(row.path)}
              isActive={index === active}
              onChoose={choose}
              onToggle={() => setOpen(row.path, !row.isOpen)}
              onMode={(mode) => setMode(row.path, mode)}
            />
          );
        })}
      </div>
    </div>
  );
}
