import { unescape as percentDecode } from "node:querystring";
import type { Import, LineRange } from "../../../core/outline.js";
import type { Lines } from "../../../text/lines.js";
import { MAX_NAME } from "../../definitions.js";
import type { Mention } from "../../uses/mentions.js";
import { readInline } from "./inline.js";

const ELSEWHERE = /^(?:[a-z][a-z\d+.-]*:|\/\/|[{$])/i;
const PATH = /^[\p{L}\p{N}_.@/[\]()+-]+$/u;
/** `cart.ts` and `cart.add` differ only in whether the end is a known extension. */
const FILE_NAME =
  /[^/.]\.(?:[cm]?[jt]sx?|pyi?|go|rs|java|kts?|scala|swift|[ch](?:pp)?|cc|cs|rb|php|exs?|lua|(?:ba)?sh|vue|svelte|sql|prisma|proto|ipynb|mdx?|rst|txt|jsonc?|ya?ml|toml|ini|cfg|xml|html|s?css|gradle|mod|lock)$/;
const NAME = String.raw`[\p{L}_$][\p{L}\p{N}_$]*`;
const IDENTIFIER = new RegExp(String.raw`^(?:new |@)?(${NAME}(?:(?:\.|::|#)${NAME})*)(\(.*\))?$`, "u");

/** Finds the files and the names that a document's prose refers to. */
export function readReferences(
  lines: Lines,
  prose: readonly LineRange[],
): { imports: Import[]; mentions: Mention[] } {
  const imports: Import[] = [];
  const mentions: Mention[] = [];
  for (const range of prose) {
    for (const { kind, text, offset } of readInline(lines.slice(range))) {
      if (kind === "code" && text.length > MAX_NAME) continue;
      const line = lines.lineAt(lines.offsetOf(range.startLine) + offset);
      const source = kind === "link" ? linkedPath(text) : quotedPath(text);
      // A link's text often repeats its target.
      const isRepeat = imports.at(-1)?.source === source && imports.at(-1)?.line === line;
      if (source && !isRepeat) imports.push({ source, names: [], line });
      const [, chain, call] = (kind === "code" && !source && IDENTIFIER.exec(text)) || [];
      if (chain) mentions.push({ names: chain.split(/\.|::|#/), line, role: call ? "call" : "use" });
    }
  }
  return { imports, mentions };
}

function linkedPath(target: string): string | undefined {
  return ELSEWHERE.test(target) ? undefined : percentDecode(target.replace(/[#?].*/, ""));
}

function quotedPath(code: string): string | undefined {
  const path = code.replace(/#.*|:\d[\d:-]*$/, "");
  if (!PATH.test(path) || path.startsWith("//")) return undefined;
  // Without a file name, `/users` is more likely a route than a path.
  return FILE_NAME.test(path) || (path.indexOf("/") > 0 && /\p{L}/u.test(path)) ? path : undefined;
}
