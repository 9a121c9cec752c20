import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { roleOf } from "../../src/core/file-role.js";
import { noticesOf } from "../../src/core/notice.js";
import { api, useWorkspace } from "../api/client.js";
import { Failure, Loading, Warnings } from "../parts/notices.js";
import { List, type ListedPlace, rowsOf } from "../parts/place-list.js";
import { formatNumber } from "../parts/wording.js";
import { edit, useRoute } from "../state/route.js";
import { CallGraph, type Reference, symbolOf } from "./call-graph.js";
import { Trace } from "./trace.js";

const INHERITS = /^(extends|implements|overrides)$/;
const CONFIDENCE_NOTES = { resolved: "", guessed: " · guess", text: " · by name alone" };

function placeOf({ path, line, kind, confidence, from, text }: Reference): ListedPlace {
  const symbol = symbolOf(from, path);
  return {
    path,
    suffix: `:${line}${symbol && ` · ${symbol}`}${kind === "call" ? "" : ` · ${kind}`}${CONFIDENCE_NOTES[confidence]}`,
    note: text,
    spot: { lines: String(line), symbol },
    target: symbol ? from : `${path}:${line}-${line}`,
  };
}

/** Shows a symbol's callers, callees and implementations, and where its calls lead. */
export function Relations({ path, name }: { path: string; name: string }): ReactNode {
  const [workspace, { panel }, target] = [useWorkspace(), useRoute(), `${path}#${name}`];
  const { data, error, refetch } = useQuery({
    queryKey: ["references", workspace, target],
    queryFn: ({ signal }) =>
      Promise.all(
        [false, true].map((uses) =>
          api.context.getReferences.query({ workspace, target, uses, useWorkingSet: false }, { signal }),
        ),
      ),
  });
  // Imports, comments and documents are left out, because they call nothing.
  const [users = [], used = []] = (data ?? []).map(({ references }) =>
    references.filter(
      (each) => each.kind !== "import" && each.kind !== "comment" && roleOf(each.path) !== "doc",
    ),
  );
  const isCall = ({ kind }: Reference): number => Number(kind === "call");
  const sites = users.filter(({ kind }) => !INHERITS.test(kind)).sort((a, b) => isCall(b) - isCall(a));
  const heirs = users.filter(({ kind }) => INHERITS.test(kind));
  const lists = {
    sites: { title: "Call sites", items: rowsOf(sites.map(placeOf)) },
    heirs: { title: "Implementations", items: rowsOf(heirs.map(placeOf)) },
  };
  const list = panel === "sites" || panel === "heirs" ? lists[panel] : undefined;
  const tabs: Record<string, { title: string; items?: unknown[] }> = {
    "": { title: "Graph" },
    ...lists,
    trace: { title: "Trace" },
  };
  return (
    <div className="relations-room">
      <div className="tabs">
        {Object.entries(tabs).map(([key, { title, items }]) => (
          <button key={key} type="button" aria-pressed={key === panel} onClick={() => edit({ panel: key })}>
            {title} {data && items && <span className="count">{formatNumber(items.length)}</span>}
          </button>
        ))}
      </div>
      {panel === "trace" ? (
        <Trace from={target} />
      ) : (
        <>
          <Failure error={error} retry={refetch} />
          {!data && !error && <Loading title="Following the links…" />}
          {data && (list ? <List {...list} /> : <CallGraph name={name} users={sites} used={used} />)}
          <Warnings
            notices={[...new Map(data?.flatMap(noticesOf).map((each) => [each.message, each])).values()]}
          />
        </>
      )}
    </div>
  );
}
