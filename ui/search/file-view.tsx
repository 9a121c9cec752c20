import { useQuery } from "@tanstack/react-query";
import { X } from "lucide-react";
import type { ReactNode } from "react";
import { noticesOf } from "../../src/core/notice.js";
import { coversLine, formatRange, idOf, parseRange } from "../../src/core/ranges.js";
import { splitTeamPath } from "../../src/core/team-paths.js";
import { api, isUnreachable, type Replies, useWorkspace } from "../api/client.js";
import { AddButton } from "../parts/add-button.js";
import { IconButton } from "../parts/controls.js";
import { Failure, Loading, Warnings } from "../parts/notices.js";
import { Path } from "../parts/path.js";
import { escapeControls } from "../parts/wording.js";
import type { Route } from "../state/address.js";
import { openFile, useRoute } from "../state/route.js";
import { staleTimeOf, useIsOfTeam } from "../team/scope.js";
import { Relations } from "./relations.js";
import { Source } from "./source.js";

type FileSymbol = Replies["getFile"]["symbols"][number];

/** A generated file can have more symbols than a drop-down list can handle. */
const MAX_LISTED = 2000;

/** Returns the symbol that the route names, or else the innermost symbol on the chosen line. */
function chosenSymbol(symbols: readonly FileSymbol[], { symbol, at, lines }: Route): FileSymbol | undefined {
  const line = Number(at) || (parseRange(lines)?.startLine ?? 0);
  return (
    symbols.find(({ name }) => name === symbol) ??
    symbols.findLast((each) => each.kind !== "property" && coversLine([each], line))
  );
}

export function FileView({ path, marked }: { path: string; marked: RegExp | undefined }): ReactNode {
  const [workspace, route] = [useWorkspace(), useRoute()];
  // The path alone cannot decide this, because a workspace may have a folder whose name ends in a colon.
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
  // A file that has been deleted or ignored is no longer shown.
  const file = error && !isUnreachable(error) ? undefined : data;
  const [range, symbol] = [parseRange(route.lines), file && chosenSymbol(file.symbols, route)];
  return (
    <>
      <div className="pane-head">
        <h2 className="file-title">
          <Path path={path} />
        </h2>
        {file && range && <AddButton target={idOf(path, range)} label="Add lines" />}
        <AddButton target={path} label="Add file" />
        <IconButton icon={X} label="Close the file" onClick={() => openFile("")} />
      </div>
      <Failure error={error} retry={refetch} />
      <Warnings notices={noticesOf(file)} />
      {!file && !error && <Loading title="Reading the file…" />}
      {file && <Source file={file} marked={marked} />}
      {file && file.symbols.length > 0 && (
        <section className="relations" aria-label={team ? "Symbols" : "Callers and callees"}>
          <div className="pane-head">
            <SymbolPicker path={path} symbols={file.symbols} symbol={symbol} hasGraph={!team} />
            {symbol && <AddButton target={`${path}#${symbol.name}`} label="Add symbol" />}
          </div>
          {symbol && !team && <Relations key={symbol.name} path={path} name={symbol.name} />}
        </section>
      )}
    </>
  );
}

function SymbolPicker({
  path,
  symbols,
  symbol,
  hasGraph,
}: {
  path: string;
  hasGraph: boolean;
  symbols: readonly FileSymbol[];
  symbol: FileSymbol | undefined;
}): ReactNode {
  // Overloads are listed once, under their shared name.
  const listed = new Map<string, FileSymbol>();
  for (const each of symbols) {
    const isListed = each === symbol || (each.kind !== "property" && listed.size < MAX_LISTED);
    if (isListed && !listed.has(each.name)) listed.set(each.name, each);
  }
  const choose = (chosen: FileSymbol | undefined): void =>
    openFile(
      path,
      chosen && { symbol: chosen.name, lines: formatRange({ ...chosen, startLine: chosen.line }) },
    );
  return (
    <select
      aria-label="Symbol"
      value={symbol?.name ?? ""}
      onChange={({ target }) => choose(listed.get(target.value))}
    >
      <option value="">Choose a symbol{hasGraph && " to see its callers and callees"}</option>
      {Array.from(listed.values(), ({ name, kind }) => (
        <option key={name} value={name}>
          {escapeControls(name)} ({kind})
        </option>
      ))}
    </select>
  );
}
