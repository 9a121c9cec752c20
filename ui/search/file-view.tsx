import { useQuery } from "@tanstack/react-query";
import { useVirtualizer } from "@tanstack/react-virtual";
import { X } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useMemo, useRef } from "react";
import type { LineRange } from "../../src/core/outline.js";
import { formatRange } from "../../src/core/ranges.js";
import { splitTeamPath } from "../../src/core/team-paths.js";
import { api, isUnreachable, type Replies, useWorkspace } from "../api/client.js";
import { CodeLine } from "../parts/code-line.js";
import { IconButton } from "../parts/controls.js";
import { highlight } from "../parts/highlight.js";
import { Failure, Loading, Warnings } from "../parts/notices.js";
import { Path } from "../parts/path.js";
import { escapeControls } from "../parts/wording.js";
import { edit, go, useRoute } from "../state/route.js";
import { staleTimeOf, useIsOfTeam } from "../team/scope.js";
import { AddButton } from "./add-button.js";
import { CallGraph } from "./call-graph.js";

type File = Replies["getFile"];
type FileSymbol = File["symbols"][number];

const LINE_HEIGHT = 20;
const LINES_ABOVE = 3;
/** A generated file can have more than a list can hold. */
const MAX_LISTED = 2000;

function rangeOf(lines: string): LineRange | undefined {
  const [, start, end = start] = /^(\d+)(?:-(\d+))?$/.exec(lines) ?? [];
  return start ? { startLine: Number(start), endLine: Number(end) } : undefined;
}

/** The first that is declared on these lines, or else the innermost that they start in. */
function symbolAt(symbols: readonly FileSymbol[], { startLine, endLine }: LineRange): FileSymbol | undefined {
  const main = symbols.filter(({ kind }) => kind !== "property");
  const declared = main.filter(({ line }) => startLine <= line && line <= endLine);
  return (
    declared.find(({ kind }) => kind !== "variable") ??
    declared[0] ??
    main.findLast((symbol) => symbol.startLine <= startLine && startLine <= symbol.endLine)
  );
}

export function FileView({ path, marked }: { path: string; marked: RegExp | undefined }): ReactNode {
  const [workspace, { lines }] = [useWorkspace(), useRoute()];
  // A workspace may have a folder whose name ends in a colon.
  const team = useIsOfTeam() && splitTeamPath(path) !== undefined;
  const { data, error, refetch } = useQuery({
    queryKey: ["file", workspace, path, team],
    staleTime: staleTimeOf({ team }),
    queryFn: ({ signal }) =>
      api.page.getFile.query(
        { workspace: workspace || undefined, path, team, useWorkingSet: false },
        { signal },
      ),
  });
  // One that has been deleted or ignored leaves the view.
  const file = error && !isUnreachable(error) ? undefined : data;
  const range = rangeOf(lines);
  const symbol = file && range && symbolAt(file.symbols, range);
  return (
    <>
      <div className="pane-head">
        <h2 className="file-title">
          <Path path={path} />
        </h2>
        <AddButton target={path} label="Add file" />
        <IconButton icon={X} label="Close the file" onClick={() => go({ file: "", lines: "" })} />
      </div>
      <Failure error={error} retry={refetch} />
      <Warnings warnings={file?.warnings} />
      {!file && !error && <Loading title="Reading the file…" />}
      {file && <Source file={file} range={range} marked={marked} />}
      {file && file.symbols.length > 0 && (
        <section className="relations" aria-label={team ? "Symbols" : "Callers and callees"}>
          <div className="pane-head">
            <SymbolPicker symbols={file.symbols} symbol={symbol} hasGraph={!team} />
            {symbol && <AddButton target={`${path}#${symbol.name}`} label="Add symbol" />}
          </div>
          {symbol && !team && <CallGraph key={symbol.name} path={path} name={symbol.name} />}
        </section>
      )}
    </>
  );
}

function SymbolPicker({
  symbols,
  symbol,
  hasGraph,
}: {
  hasGraph: boolean;
  symbols: readonly FileSymbol[];
  symbol: FileSymbol | undefined;
}): ReactNode {
  const listed = symbols
    .filter(({ kind }) => kind !== "property")
    .filter((each, at) => at < MAX_LISTED || each === symbol);
  const choose = (chosen: FileSymbol | undefined): void =>
    edit({ lines: chosen ? formatRange({ ...chosen, startLine: chosen.line }) : "" });
  return (
    <select
      aria-label="Symbol"
      value={symbol ? listed.indexOf(symbol) : -1}
      onChange={({ target }) => choose(listed[Number(target.value)])}
    >
      <option value={-1}>Choose a symbol{hasGraph && " to see its callers and callees"}</option>
      {Array.from(listed.entries(), ([at, { name, kind }]) => (
        <option key={at} value={at}>
          {escapeControls(name)} ({kind})
        </option>
      ))}
    </select>
  );
}

function Source({
  file,
  range,
  marked,
}: {
  file: File;
  range: LineRange | undefined;
  marked: RegExp | undefined;
}): ReactNode {
  const lines = useMemo(() => highlight(file.text, file.language), [file.text, file.language]);
  const box = useRef<HTMLElement>(null);
  const list = useVirtualizer({
    count: lines.length,
    getScrollElement: () => box.current,
    estimateSize: () => LINE_HEIGHT,
    overscan: 40,
  });
  const clicked = useRef(0);
  const reveal = useEffectEvent((line: number) => {
    // A line that was clicked is in view, and should stay under the pointer.
    if (line !== clicked.current) box.current?.scrollTo({ top: (line - 1 - LINES_ABOVE) * LINE_HEIGHT });
    clicked.current = 0;
  });
  const first = range?.startLine ?? 1;
  useEffect(() => reveal(first), [first]);
  const items = list.getVirtualItems();
  const choose = (line: number, isExtended: boolean): void => {
    const from = isExtended && range ? first : line;
    clicked.current = Math.min(from, line);
    edit({ lines: formatRange({ startLine: clicked.current, endLine: Math.max(from, line) }) });
  };
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls has to take the focus.
    <section ref={box} className="code source" aria-label="Source" tabIndex={0}>
      <div style={{ height: list.getTotalSize(), paddingTop: items[0]?.start }}>
        {items.map(({ index }) => {
          const line = index + 1;
          return (
            <div
              key={line}
              className="line"
              data-chosen={(range && first <= line && line <= range.endLine) || undefined}
            >
              <button
                type="button"
                className="line-number"
                tabIndex={-1}
                onClick={({ shiftKey }) => choose(line, shiftKey)}
              >
                {line}
              </button>
              <CodeLine tokens={lines[index] ?? []} marked={marked} />
            </div>
          );
        })}
      </div>
    </section>
  );
}
