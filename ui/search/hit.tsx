import { ChevronDown, ChevronRight } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useMemo, useState } from "react";
import { formatRange } from "../../src/core/ranges.js";
import { fullPath } from "../../src/core/team-paths.js";
import type { Replies } from "../api/client.js";
import { AddButton } from "../parts/add-button.js";
import { CodeLine } from "../parts/code-line.js";
import { highlight } from "../parts/highlight.js";
import { isPlainKey } from "../parts/keys.js";
import { Path } from "../parts/path.js";
import { escapeControls, plural } from "../parts/wording.js";
import { openFile, useRoute } from "../state/route.js";
import { togglePinned } from "../state/selection.js";
import { RETRIEVER_NOTES } from "./filters.js";
import { ScoreParts } from "./score-parts.js";

type Result = Replies["search"]["results"][number];

/** A chunk of up to this many lines is shown whole. */
const MAX_WHOLE_LINES = 8;

export function Hit({ result, marked }: { result: Result; marked: RegExp | undefined }): ReactNode {
  const path = fullPath(result);
  const { id, symbol, symbols, line, chunkType, tokens, score, retrievers } = result;
  const [route, lines] = [useRoute(), formatRange(result)];
  const [isExplained, setExplained] = useState(false);
  const names = [...new Set([symbol ?? [], symbols].flat())];
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === "a" && isPlainKey(event)) togglePinned(id);
  };
  return (
    <li className="card hit" aria-current={route.file === path && route.lines === lines}>
      <div className="hit-head">
        <button
          type="button"
          className="hit-open"
          onClick={() => openFile(path, { lines, at: String(line), symbol })}
          onKeyDown={onKeyDown}
        >
          <Path path={path} suffix={`:${lines}`} />
          <span className="why">
            {[chunkType, escapeControls(names.slice(0, 4).join(", ")), plural(tokens, "token")]
              .filter(Boolean)
              .join(" · ")}
          </span>
        </button>
        <AddButton target={id} />
      </div>
      <Excerpt result={result} marked={marked} />
      <div className="hit-foot">
        <ul className="found-by" aria-label="Found by">
          {retrievers.map((name) => (
            <li key={name} className="tag" title={RETRIEVER_NOTES[name]}>
              {name}
            </li>
          ))}
        </ul>
        <button
          type="button"
          className="link"
          aria-expanded={isExplained}
          onClick={() => setExplained(!isExplained)}
        >
          Score {score.toFixed(2)} {isExplained ? <ChevronDown /> : <ChevronRight />}
        </button>
      </div>
      {isExplained && <ScoreParts signals={result.signals} />}
    </li>
  );
}

/** Shows a result's best lines, each with one line of context. */
function Excerpt({ result, marked }: { result: Result; marked: RegExp | undefined }): ReactNode {
  const { content, language, startLine } = result;
  const bestLines = [result.line, ...result.bestLines];
  const lines = useMemo(() => highlight(content, language), [content, language]);
  const shown = lines
    .map((tokens, at) => ({ tokens, line: startLine + at }))
    .filter(
      ({ line }) => lines.length <= MAX_WHOLE_LINES || bestLines.some((best) => Math.abs(best - line) <= 1),
    )
    .filter(({ tokens }) => tokens.length > 0);
  const isGap = (line: number, before = line - 1): boolean =>
    lines.slice(before + 1 - startLine, line - startLine).some((tokens) => tokens.length > 0);
  return (
    <div className="code excerpt">
      {shown.map(({ tokens, line }, at) => (
        <div key={line} className="line" data-after-gap={isGap(line, shown[at - 1]?.line) || undefined}>
          <span className="line-number">{line}</span>
          <CodeLine tokens={tokens} marked={marked} />
        </div>
      ))}
    </div>
  );
}
