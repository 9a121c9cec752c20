import { useVirtualizer } from "@tanstack/react-virtual";
import { type ReactNode, useEffectEvent, useLayoutEffect, useMemo, useRef } from "react";
import { AnchoredText } from "../../src/core/anchors.js";
import type { LineRange } from "../../src/core/outline.js";
import { formatRange, parseRange } from "../../src/core/ranges.js";
import type { Replies } from "../api/client.js";
import { CodeLine } from "../parts/code-line.js";
import { highlight } from "../parts/highlight.js";
import { edit, navigationCount, useRoute } from "../state/route.js";
import { useStore } from "../state/store.js";

const LINE_HEIGHT = 20;
const LINES_ABOVE = 3;

/** Shows a file's text. When the file is edited, the scroll position and the chosen lines follow their code. */
export function Source({
  file: { text, language, symbols },
  marked,
}: {
  file: Replies["getFile"];
  marked: RegExp | undefined;
}): ReactNode {
  const route = useRoute();
  const range = parseRange(route.lines);
  const lines = useMemo(() => highlight(text, language), [text, language]);
  const box = useRef<HTMLElement>(null);
  const list = useVirtualizer({
    count: lines.length,
    getScrollElement: () => box.current,
    estimateSize: () => LINE_HEIGHT,
    overscan: 40,
  });

  const reveal = useEffectEvent((_opening: number) => {
    const line =
      Number(route.at) || (range?.startLine ?? symbols.find(({ name }) => name === route.symbol)?.line ?? 1);
    box.current?.scrollTo({ top: (line - 1 - LINES_ABOVE) * LINE_HEIGHT });
  });
  const opening = useStore(navigationCount);
  useLayoutEffect(() => reveal(opening), [opening]);

  const shown = useRef(text);
  // The scroll position is read before rendering, because a shorter text would clamp it.
  const scrolled = box.current?.scrollTop ?? 0;
  const follow = useEffectEvent((now: string) => {
    if (now === shown.current || !box.current) return;
    const [before, after] = [new AnchoredText(shown.current), new AnchoredText(now)];
    shown.current = now;
    const find = (old: LineRange): LineRange => after.locate(old, before.anchorOf(old)) ?? old;
    const startLine = Math.floor(scrolled / LINE_HEIGHT) + 1;
    const endLine = Math.min(
      before.lineCount,
      startLine + Math.floor(box.current.clientHeight / LINE_HEIGHT),
    );
    if (scrolled > 0)
      box.current.scrollTop = scrolled + (find({ startLine, endLine }).startLine - startLine) * LINE_HEIGHT;
    if (range) edit({ lines: formatRange(find(range)), at: "" });
  });
  useLayoutEffect(() => follow(text), [text]);

  const items = list.getVirtualItems();
  const choose = (line: number, isExtended: boolean): void => {
    const from = isExtended && range ? range.startLine : line;
    edit({
      lines: formatRange({ startLine: Math.min(from, line), endLine: Math.max(from, line) }),
      at: "",
      symbol: "",
    });
  };
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a scrollable region must be focusable.
    <section ref={box} className="code source" aria-label="Source" tabIndex={0}>
      <div style={{ height: list.getTotalSize(), paddingTop: items[0]?.start }}>
        {items.map(({ index }) => {
          const line = index + 1;
          return (
            <div
              key={line}
              className="line"
              data-chosen={(range && range.startLine <= line && line <= range.endLine) || undefined}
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
