import { useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { noticesOf } from "../../src/core/notice.js";
import { idOf } from "../../src/core/ranges.js";
import { api, type Replies, useWorkspace } from "../api/client.js";
import { AddButton } from "../parts/add-button.js";
import { Failure, Loading, Message, Warnings } from "../parts/notices.js";
import { Path } from "../parts/path.js";
import { escapeControls, nameOf, plural } from "../parts/wording.js";
import { isPinned, withPinned } from "../state/choices.js";
import { choose } from "../state/draft.js";
import { edit, openFile, useRoute } from "../state/route.js";
import { useDebounced } from "../state/typing.js";

type Hop = Replies["trace"]["hops"][number];

const TYPING_MS = 300;
/** Indenting further would overflow a narrow pane. */
const MAX_INDENT = 8;

/** Shows the calls from one symbol to another, or without a destination everything that the symbol reaches. */
export function Trace({ from }: { from: string }): ReactNode {
  const [workspace, route] = [useWorkspace(), useRoute()];
  const to = useDebounced(route.to.trim(), TYPING_MS) || undefined;
  const { data, error, refetch } = useQuery({
    queryKey: ["trace", workspace, from, to],
    queryFn: ({ signal }) =>
      api.context.trace.query({ workspace, from, to, useWorkingSet: false }, { signal }),
  });
  return (
    <div className="trace">
      <input
        aria-label="Trace to"
        placeholder="To a symbol or a route. Empty shows all that it leads to"
        autoComplete="off"
        spellCheck={false}
        value={route.to}
        onChange={({ target }) => edit({ to: target.value })}
      />
      <Failure error={error} retry={refetch} />
      {!data && !error && <Loading title="Following the calls…" />}
      {data && <Chain title="Trace" hops={data.hops} />}
      {data?.hops.length === 0 && <Message text={data.text} />}
      <Warnings notices={noticesOf(data)} />
    </div>
  );
}

function targetOf({ path, name, line, endLine }: Hop): string {
  return name ? `${path}#${name}` : idOf(path, { startLine: line, endLine });
}

/** Shows a chain of calls. `firstShown` collapses a long chain that would push other content out of view. */
export function Chain({
  title,
  hops,
  firstShown,
}: {
  title: string;
  hops: readonly Hop[];
  firstShown?: number;
}): ReactNode {
  const { choices } = useRoute();
  const [showsAll, setShowsAll] = useState(false);
  const shown = hops.slice(0, showsAll ? undefined : firstShown);
  const targets = [...new Set(hops.map(targetOf))];
  if (hops.length === 0) return null;
  return (
    <section className="chain">
      <div className="chain-head">
        <h2 className="heading">
          {title} <span className="count">{plural(hops.length, "hop")}</span>
        </h2>
        <button
          type="button"
          className="small"
          aria-pressed={targets.every((target) => isPinned(choices, target))}
          onClick={() => choose((all) => targets.reduce(withPinned, all))}
        >
          <Plus /> Add all
        </button>
      </div>
      <ol aria-label={title}>
        {Array.from(shown.entries(), ([at, hop]) => (
          <ChainLink key={at} hop={hop} />
        ))}
      </ol>
      {shown.length < hops.length && (
        <button type="button" className="link" onClick={() => setShowsAll(true)}>
          {plural(hops.length - shown.length, "more hop")}
        </button>
      )}
    </section>
  );
}

function ChainLink({ hop }: { hop: Hop }): ReactNode {
  const { path, line, name = "", depth, kind, confidence, from } = hop;
  const isGuess = confidence === "guessed";
  return (
    <li
      data-start={depth === 0 || undefined}
      data-guess={isGuess || undefined}
      style={{ "--depth": Math.min(depth, MAX_INDENT) } as object}
    >
      <button
        type="button"
        className="node"
        onClick={() => openFile(path, { lines: String(line), symbol: name })}
      >
        <span>{escapeControls(name || nameOf(path))}</span>
        <span className="muted">
          <Path path={path} suffix={`:${line}`} />
        </span>
      </button>
      {from && (
        <button
          type="button"
          className="link"
          title={escapeControls(`${from.path}:${from.line}: ${from.text}`)}
          onClick={() => openFile(from.path, { lines: String(from.line) })}
        >
          {isGuess && "guessed "}
          {kind} at line {from.line}
        </button>
      )}
      <AddButton target={targetOf(hop)} />
    </li>
  );
}
