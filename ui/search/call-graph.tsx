import { type ReactNode, useState } from "react";
import { groupBy } from "../../src/core/collections.js";
import type { Replies } from "../api/client.js";
import { Path } from "../parts/path.js";
import { escapeControls, formatNumber, nameOf } from "../parts/wording.js";
import { openFile } from "../state/route.js";

export type Reference = Replies["getReferences"]["references"][number];

interface Neighbour {
  label: string;
  name: string;
  path: string;
  line: number;
  /** How many of this neighbour's references are calls. */
  calls: number;
  isGuess: boolean;
}

const [FIRST_SHOWN, MORE_SHOWN] = [5, 50];

/** Returns the name in `path#Name`, or empty text for a path alone. */
export function symbolOf(label: string, path: string): string {
  return label.slice(path.length + 1);
}

/**
 * Groups references by symbol, resolved before guessed and calls first. Each opens at its first call, if it has one.
 */
function neighboursOf(references: readonly Reference[], end: "from" | "to"): Neighbour[] {
  const groups = groupBy(
    references.filter(({ confidence }) => confidence !== "text"),
    (reference) => reference[end],
  );
  const rank = ({ calls, isGuess }: Neighbour): number => 2 * Number(isGuess) + Number(calls === 0);
  return Array.from(groups, ([label, group]): Neighbour => {
    const calls = group.filter(({ kind }) => kind === "call");
    const { path, line } = calls[0] ?? (group[0] as Reference);
    const isGuess = group.every(({ confidence }) => confidence === "guessed");
    return { label, name: symbolOf(label, path), path, line, calls: calls.length, isGuess };
  }).sort((a, b) => rank(a) - rank(b));
}

export function CallGraph({
  name,
  users,
  used,
}: { name: string } & Record<"users" | "used", readonly Reference[]>): ReactNode {
  const [shown, setShown] = useState(FIRST_SHOWN);
  const data = { callers: neighboursOf(users, "from"), callees: neighboursOf(used, "to") };
  const [callers, callees] = [data.callers.slice(0, shown), data.callees.slice(0, shown)];
  const rows = Math.max(1, callers.length, callees.length);
  const hidden = data.callers.length + data.callees.length - callers.length - callees.length;
  // With many neighbours, the symbol stays near the top, where it is seen first.
  const centre = Math.min(rows, FIRST_SHOWN) / 2;
  return (
    <div className="graph-room">
      <div className="graph" style={{ "--rows": rows, "--centre": centre } as object}>
        <Side title="Callers" total={data.callers.length} neighbours={callers} centre={centre} />
        <Edges neighbours={callers} {...{ rows, centre }} isInward />
        <p className="node subject" title={escapeControls(name)}>
          <span>{escapeControls(name)}</span>
        </p>
        <Edges neighbours={callees} {...{ rows, centre }} isInward={false} />
        <Side title="Callees" total={data.callees.length} neighbours={callees} centre={centre} />
      </div>
      <p className="graph-foot muted">
        <span>
          {[...callers, ...callees].some(({ isGuess }) => isGuess) && "A dashed link is a guess by name."}
        </span>
        {hidden > 0 && (
          <button type="button" className="link" onClick={() => setShown(shown + MORE_SHOWN)}>
            {formatNumber(hidden)} more
          </button>
        )}
      </p>
    </div>
  );
}

/** Returns a list's offset in rows, which centres a short list on the symbol. */
function topOf(count: number, centre: number): number {
  return Math.max(0, centre - Math.max(1, count) / 2);
}

function Side({
  title,
  total,
  neighbours,
  centre,
}: {
  title: string;
  total: number;
  neighbours: readonly Neighbour[];
  centre: number;
}): ReactNode {
  return (
    <div className="side">
      <h3 className="heading">
        {title} <span className="count">{formatNumber(total)}</span>
      </h3>
      <ul aria-label={title} style={{ "--top": topOf(neighbours.length, centre) } as object}>
        {neighbours.map(({ label, name, path, line, calls, isGuess }) => (
          <li key={label}>
            <button
              type="button"
              className="node"
              data-guess={isGuess || undefined}
              title={escapeControls(label)}
              onClick={() => openFile(path, { lines: String(line), symbol: name })}
            >
              <span>{escapeControls(name || nameOf(path))}</span>
              <span className="muted">
                <Path
                  path={path}
                  suffix={`${calls === 0 ? " · not a call" : calls > 1 ? ` · ${calls} calls` : ""}${isGuess ? " · guess" : ""}`}
                />
              </span>
            </button>
          </li>
        ))}
        {neighbours.length === 0 && <li className="none muted">None found</li>}
      </ul>
    </div>
  );
}

function Edges({
  neighbours,
  rows,
  centre,
  isInward,
}: {
  neighbours: readonly Neighbour[];
  rows: number;
  centre: number;
  isInward: boolean;
}): ReactNode {
  const top = topOf(neighbours.length, centre);
  return (
    <svg className="edges" viewBox={`0 0 1 ${rows}`} preserveAspectRatio="none" aria-hidden="true">
      {neighbours.map(({ label, isGuess }, at) => {
        const [from, to] = isInward ? [top + at + 0.5, centre] : [centre, top + at + 0.5];
        return (
          <path
            key={label}
            d={`M0 ${from}C.5 ${from} .5 ${to} 1 ${to}`}
            strokeDasharray={isGuess ? "4 3" : undefined}
          />
        );
      })}
    </svg>
  );
}
