import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { FileCode, Search, SearchX } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect, useMemo, useRef, useState } from "react";
import { noticesOf } from "../../src/core/notice.js";
import { fullPath } from "../../src/core/team-paths.js";
import { api, type Inputs, type Replies, useWorkspace } from "../api/client.js";
import { Confidence } from "../parts/assessment.js";
import { patternOf } from "../parts/highlight.js";
import { Empty, Failure, Loading, Spinner, Warnings } from "../parts/notices.js";
import { formatDuration, plural } from "../parts/wording.js";
import { commaListOf, listOf, type Route } from "../state/address.js";
import { edit, useRoute } from "../state/route.js";
import { queryIds, useDebounced } from "../state/typing.js";
import { scopeOf } from "../team/request.js";
import { staleTimeOf } from "../team/scope.js";
import { FileView } from "./file-view.js";
import { Filters } from "./filters.js";
import { Hit } from "./hit.js";
import { Related } from "./related.js";
import { Chain } from "./trace.js";

const TYPING_MS = 120;
const [PAGE_SIZE, MAX_RESULTS] = [20, 200];
const FLOW_HOPS = 5;
const queryIdOf = queryIds();

/** Builds the search request from the route. The server validates the values. */
function requestOf(workspace: string, route: Route): Inputs["search"] {
  const { q, type, dir, kind, retrievers } = route;
  const filters = {
    fileTypes: listOf(type),
    // A leading slash means the workspace's root, unless the user pasted a folder's absolute path.
    directories: commaListOf(dir).flatMap((folder) =>
      workspace && folder.startsWith(`${workspace}/`) ? folder : folder.replace(/^\/+/, "") || [],
    ),
    chunkTypes: listOf(kind),
  };
  const chosen = retrievers && { retrievers: listOf(retrievers) };
  return {
    ...scopeOf(workspace, route),
    query: q.trim(),
    filters,
    ...chosen,
    tokenBudget: "none",
    useWorkingSet: false,
  } as Inputs["search"];
}

export function SearchView(): ReactNode {
  const route = useRoute();
  const typed = requestOf(useWorkspace(), route);
  const request = useDebounced(typed, TYPING_MS);
  const [more, setMore] = useState({ query: "", limit: PAGE_SIZE });
  const { query } = request;
  const limit = more.query === query ? more.limit : PAGE_SIZE;
  const { data, error, isFetching, refetch } = useQuery({
    queryKey: ["search", request, limit],
    queryFn: ({ signal }) =>
      api.context.search.query({ ...request, limit, queryId: queryIdOf(query) }, { signal }),
    enabled: query !== "",
    staleTime: staleTimeOf(request),
    placeholderData: query === "" ? undefined : keepPreviousData,
  });
  const isBehind = isFetching || typed !== request;
  const marked = useMemo(() => patternOf(query), [query]);
  const pane = useRef<HTMLElement>(null);
  // The query for which Enter was pressed. Its best result opens when the results arrive.
  const [entered, setEntered] = useState<string>();
  useEffect(() => {
    if (entered === undefined || (isBehind && entered === route.q)) return;
    if (entered === route.q) pane.current?.querySelector<HTMLElement>(".hit-open")?.click();
    setEntered(undefined);
  }, [entered, isBehind, route.q]);
  const onKeyDown = (event: KeyboardEvent): void => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const stops = [...(pane.current?.querySelectorAll<HTMLElement>("#query, .hit-open") ?? [])];
    const at = stops.indexOf(event.target as HTMLElement);
    if (at < 0 || event.nativeEvent.isComposing) return;
    if (at === 0 && event.key === "Enter") setEntered(route.q);
    if (!step) return;
    event.preventDefault();
    stops[at + step]?.focus({ preventScroll: true });
    stops[at + step]?.closest("li")?.scrollIntoView({ block: "nearest" });
  };
  return (
    <div className="search" data-has-file={route.file !== ""}>
      <section ref={pane} className="pane finder" aria-label="Search" onKeyDown={onKeyDown}>
        <search className="finder-head">
          <div className="search-box large">
            {isBehind ? <Spinner /> : <Search />}
            <input
              id="query"
              type="search"
              aria-label="Search the code"
              placeholder="A question, a name or an error"
              autoComplete="off"
              spellCheck={false}
              value={route.q}
              onChange={({ target }) => edit({ q: target.value })}
            />
          </div>
          <Filters />
        </search>
        <div className="results" aria-busy={isBehind}>
          <Failure error={error} retry={refetch} />
          {query === "" && <Suggestions />}
          {query !== "" && !data && !error && <Loading title="Searching…" />}
          {data && <Results reply={data} marked={marked} />}
          {data?.results.length === limit && limit < MAX_RESULTS && (
            <button type="button" onClick={() => setMore({ query, limit: limit + PAGE_SIZE })}>
              More results
            </button>
          )}
        </div>
      </section>
      <section className="pane viewer" aria-label="File">
        {route.file ? (
          <FileView key={route.file} path={route.file} marked={marked} />
        ) : (
          <Empty icon={FileCode} title="No file is open">
            <p>Open a result to see it in its file{!request.team && ", with its callers and callees"}.</p>
          </Empty>
        )}
      </section>
    </div>
  );
}

function Results({ reply, marked }: { reply: Replies["search"]; marked: RegExp | undefined }): ReactNode {
  const { results, latencyMs } = reply;
  const files = new Set(results.map(fullPath)).size;
  return (
    <>
      <p className="muted" role="status">
        {files === 0 ? "No results" : `${plural(results.length, "result")} in ${plural(files, "file")}`} ·{" "}
        {formatDuration(latencyMs)}
      </p>
      {results.length > 0 && <Confidence confidence={reply.confidence} unmatched={reply.unmatched} />}
      <Warnings notices={noticesOf(reply)} />
      <Chain title="Flow" hops={reply.flow ?? []} firstShown={FLOW_HOPS} />
      {results.length === 0 && <Empty icon={SearchX} title="Nothing was found" />}
      <ol className="hits" aria-label="Results">
        {results.map((result) => (
          <Hit key={result.id} result={result} marked={marked} />
        ))}
      </ol>
      <Related reply={reply} />
    </>
  );
}

function Suggestions(): ReactNode {
  return (
    <Empty icon={Search} title="Search by words, by meaning and by use">
      <dl className="facts">
        {[
          ["A question", "where are uploads retried"],
          ["A name", "parseHeader"],
          ["A relation", "what calls parseHeader"],
          ["An error", "Paste its message or its stack trace"],
        ].map(([kind, example]) => (
          <div key={kind}>
            <dt>{kind}</dt>
            <dd>{example}</dd>
          </div>
        ))}
      </dl>
    </Empty>
  );
}
