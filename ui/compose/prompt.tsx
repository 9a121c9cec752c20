import { memo, type ReactNode, type Ref, useImperativeHandle, useRef, useState } from "react";
import { formatNumber, plural } from "../parts/wording.js";
import type { Preview } from "./use-preview.js";

export interface PromptHandle {
  show(offset: number): void;
}

/** This is about 250,000 tokens. Showing more would make the page slow to respond. */
const MAX_SHOWN = 1_000_000;

/** Shows the exact text that is copied, split at its headings so that the browser lays out only the parts in view. */
export const Prompt = memo(function Prompt({
  preview: { text, breakdown },
  ref,
}: {
  preview: Preview;
  ref?: Ref<PromptHandle>;
}): ReactNode {
  const box = useRef<HTMLElement>(null);
  const [found, setFound] = useState<{ text: string; offset: number }>();
  useImperativeHandle(ref, () => ({
    show(offset): void {
      setFound({ text, offset });
      box.current?.querySelector(`[data-offset="${offset}"]`)?.scrollIntoView({ block: "start" });
    },
  }));
  const end = Math.min(text.length, MAX_SHOWN);
  const starts = [{ offset: 0, kind: undefined, path: "" }, ...(breakdown?.pieces ?? [])].filter(
    ({ offset }) => offset < end,
  );
  const counts = new Map<string, number>();
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a scrollable region must be focusable.
    <section ref={box} className="prompt" aria-label="Text of the prompt" tabIndex={0}>
      {starts.map(({ offset, kind, path }, at) => {
        // Parts are keyed by file, so that the browser keeps a part in view when the text above it changes.
        const name = `${kind} ${path}`;
        counts.set(name, (counts.get(name) ?? 0) + 1);
        const part = text.slice(offset, starts[at + 1]?.offset ?? end);
        const heading = kind ? part.slice(0, part.indexOf("\n") + 1) : "";
        const isFound = found?.text === text && found.offset === offset;
        return (
          <pre
            key={`${name} ${counts.get(name)}`}
            data-offset={offset}
            data-kind={kind}
            data-found={isFound || undefined}
            style={{ containIntrinsicHeight: `auto ${part.split("\n").length}lh` }}
          >
            {heading && <b>{heading}</b>}
            {part.slice(heading.length)}
          </pre>
        );
      })}
      {end < text.length && (
        <p className="more muted">
          The preview stops after {plural(end, "character")}. Copy and Download give all{" "}
          {formatNumber(text.length)}.
        </p>
      )}
    </section>
  );
});
