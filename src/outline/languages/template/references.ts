import type { Endpoints, Sender } from "../../../core/endpoints.js";
import { isMinified } from "../../../text/generated.js";
import type { Lines } from "../../../text/lines.js";
import { urlPath } from "../../frameworks/paths.js";
import type { OutlineAs } from "../../grammar.js";
import { blank } from "./code.js";
import type { Element } from "./elements.js";
import type { Reference } from "./engine.js";

/** Matches the attributes that hold a URL, and captures the method if the attribute names it. */
const URL_ATTRIBUTE = /^(?:th:)?(?:action|formaction|href)$|^(?:data-)?hx-(get|post|put|patch|delete)$/;
/** Matches a value that the template fills in. */
const VARIABLE = /\{\{[^{}]*\}\}|<%=[^%]*%>|__\$\{[^{}]*\}__|\$?\{[^{}]*\}|@\([^()]*\)|@[\w.]+/g;
/** Thymeleaf's `@{/a/{id}(id=1)}`. */
const LINK_EXPRESSION = /^@\{(\/[^(]*)(?:\(.*\))?\}$/s;
/**
 * Matches a path passed to a function, as in `{{ url('/a/' . $id) }}`. The last
 * group is set if more is appended.
 */
const URL_CALL = /^\{\{\s*\w*(?:url|path)[ (]["']\/?([^"']*)["'](\s*[.~])?/i;
/** Matches the hidden field with which a form asks for a method that browsers cannot send. */
const METHOD_FIELD = /(?:method_field|@method)\(["'](\w+)|name="_method" value="(\w+)/;
/** The method field is near the top of its form, so only this many characters are searched. */
const MAX_FORM_HEAD = 600;
const MAX_URL = 400;
const REQUEST = /\bfetch\(|\baxios\b|\$\.(?:ajax|get|post)|XMLHttpRequest/;

/** Finds the templates, routes and helpers that a template names in strings. */
export function referencesIn(
  lines: Lines,
  text: string,
  references: readonly Reference[] = [],
): Required<Pick<Endpoints, "senders" | "links">> {
  const found: ReturnType<typeof referencesIn> = { senders: [], links: [] };
  for (const [pattern, targetOf] of references) {
    for (const { groups, indices } of text.matchAll(pattern)) {
      const target = targetOf(groups?.name ?? "");
      const line = lines.lineAt(indices?.groups?.name?.[0] ?? 0);
      if (target && "file" in target) found.links.push({ line, role: "template", to: target });
      else if (target) found.senders.push({ ...target, line });
    }
  }
  return found;
}

/** Finds the requests made by forms, links and htmx attributes. */
export function urlsIn(lines: Lines, text: string, elements: readonly Element[]): Sender[] {
  return elements.flatMap((element) =>
    element.attributes.flatMap(({ name, start, end }): Sender[] => {
      const [isUrl, verb] = URL_ATTRIBUTE.exec(name) ?? [];
      const isLink = name.endsWith("href");
      if (!isUrl || end - start > MAX_URL || (isLink && element.name !== "a")) return [];
      const key = pathIn(text.slice(start, end));
      if (key === undefined) return [];
      const method = verb ?? (isLink ? "get" : element.name === "form" ? methodOf(text, element) : undefined);
      return [
        { channel: "url", key, line: lines.lineAt(start), ...(method && { method: method.toUpperCase() }) },
      ];
    }),
  );
}

/**
 * Finds the requests made by a page's inline scripts. A script is parsed only if it seems to make a request.
 * A minified one is a library, which takes seconds to parse and whose requests are not the page's.
 */
export async function scriptUrlsIn(
  text: string,
  elements: readonly Element[],
  outlineAs: OutlineAs,
): Promise<Sender[]> {
  const scripts = elements.filter(({ name, contentStart, end }) => {
    const script = name === "script" ? text.slice(contentStart, end) : "";
    return REQUEST.test(script) && !isMinified(script);
  });
  const last = scripts.at(-1);
  if (!last) return [];
  const between = scripts.map(({ contentStart }, at) => ({
    start: scripts[at - 1]?.end ?? 0,
    end: contentStart,
  }));
  const source = blank(text.slice(0, last.end), between).replace(/\{\{[^{}\n]*\}\}|<%=[^%\n]*%>/g, "{}");
  const { senders = [] } = (await outlineAs(source, "javascript")).uses?.endpoints ?? {};
  // Keys that refer to the script's terms are dropped, because those terms are not kept.
  return senders.filter(({ channel, key }) => channel === "url" && !key.includes("{#"));
}

function pathIn(value: string): string | undefined {
  const [, argument, more] = URL_CALL.exec(value) ?? [];
  // Without a slash, the argument is more likely a route's name.
  const written = argument !== undefined && value.includes("/") ? `/${argument}${more ? "{}" : ""}` : value;
  const path = (LINK_EXPRESSION.exec(value)?.[1] ?? written.replace(/^~/, "")).replace(VARIABLE, "{}");
  return /^\/[\w-]/.test(path) ? urlPath(path) : undefined;
}

function methodOf(text: string, { attributes, contentStart, end }: Element): string | undefined {
  const [, directive, field] =
    METHOD_FIELD.exec(text.slice(contentStart, Math.min(end, contentStart + MAX_FORM_HEAD))) ?? [];
  const attribute = attributes.find(({ name }) => name === "method");
  const method = directive ?? field ?? (attribute ? text.slice(attribute.start, attribute.end) : "get");
  return /^\w+$/.test(method) ? method : undefined;
}
