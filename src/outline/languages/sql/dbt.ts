import type { Endpoints } from "../../../core/endpoints.js";
import type { Lines } from "../../../text/lines.js";
import type { InlineHandler } from "../../frameworks/inline-symbols.js";

const TAG = /\{[{%]([^{}]{0,2000})[}%]\}/g;
const CALL = /(?<!\w)(\w+)\(\s*(?:(?:["']\w+["'],\s*)?["'](\w+)["'])?/g;

/** Finds the models and macros that dbt tags refer to, and the macros that they define. */
export function readDbt(lines: Lines): { endpoints: Endpoints; macros: InlineHandler[] } {
  const endpoints: Required<Pick<Endpoints, "senders" | "handlers" | "links">> = {
    senders: [],
    handlers: [],
    links: [],
  };
  const macros: InlineHandler[] = [];
  for (const { 0: tag, 1: code = "", index } of lines.text.matchAll(TAG)) {
    const [, signature, name] = /^-?\s*(macro\s+(\w+)[^%]*)/.exec(code) ?? [];
    const [open, end] = [macros.at(-1), index + tag.length];
    if (name && signature) {
      macros.push({ name, signature: signature.replace(/-$/, "").trim(), start: index, end });
      endpoints.handlers.push({ channel: "macro", key: name, line: lines.lineAt(index), to: [name] });
      continue;
    }
    if (open && /^-?\s*endmacro\b/.test(code)) open.end = end;
    for (const { 1: callee = "", 2: model, index: at } of code.matchAll(CALL)) {
      const line = lines.lineAt(index + 2 + at);
      if (callee !== "ref") endpoints.senders.push({ channel: "macro", key: callee, line });
      else if (model)
        endpoints.links.push({ line, role: "string", to: { file: model, endings: [".sql", ".py", ".csv"] } });
    }
  }
  return { endpoints, macros };
}
