import { createElement, type ReactNode } from "react";
import type { Token } from "./highlight.js";
import { escapeControls } from "./wording.js";

const MAX_TOKEN_LENGTH = 2000;

function spanOf({ text, className }: Token, marked: RegExp | undefined): ReactNode {
  const cut = text.length > MAX_TOKEN_LENGTH ? `${text.slice(0, MAX_TOKEN_LENGTH)}…` : text;
  // Control characters are escaped, because a bidirectional override could make code look like other code.
  const shown = cut.replace(/[^\t]+/g, escapeControls);
  const parts = (marked ? shown.split(marked) : [shown]).map((part, at) =>
    at % 2 ? createElement("mark", null, part) : part,
  );
  return createElement("span", { className }, ...parts);
}

export function CodeLine({
  tokens,
  marked,
}: {
  tokens: readonly Token[];
  marked: RegExp | undefined;
}): ReactNode {
  return createElement("code", null, ...tokens.map((token) => spanOf(token, marked)));
}
