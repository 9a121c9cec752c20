import { isCallable } from "../../../core/outline.js";
import { type Call, type Expression, itemsOf } from "../call.js";
import type { FrameworkFile } from "../file.js";
import { urlPath } from "../paths.js";
import { CAPITAL_VERBS, methodsIn, VERBS } from "../route-readers.js";
import { ANY, type CallReader, type Frameworks, SCRIPT, type TextRule } from "../rule.js";

/** `get`, `$post`, `httpPut`, `getJson`, `PostAsJsonAsync`, `getForObject`. */
const VERB_CALL = `\\$?(?:http|api|do|make)?_?(?:${VERBS}|${CAPITAL_VERBS}|${VERBS.toUpperCase()}|del)(?:_?[jJ]son|JSON|(?:String|Stream|(?:As|From)Json)?Async|For(?:Object|Entity|Location)|Form|Request|Data)?`;
/** Functions that take the method as an argument, if at all. Hand-written wrappers are named alike. */
const REQUEST_CALL =
  "[\\w$]{0,20}(?:[fF]etch|[aA]jax)\\w{0,20}|(?:[a-z]{0,10}|New|Http)_{0,2}[rR]equest(?:WithContext|Message)?|axios|ky|got|\\$?(?:api|http)|api(?:Call|Client)|callApi|useSWR\\w*|sendBeacon|EventSource|open|call|json|exchange|uri|visit|inject";
const CLIENT = /^(?!.*(?:redis|cache|store))(?:.*(?:client|http|axios|requests)|(?:.*\.)?(?:\$|ky|api))$/i;
const METHOD_ARGUMENT = new RegExp(`^["':]?(?:[\\w.:]{0,30}Method(?:\\.|::)?)?(?:${VERBS})["']?$`, "i");

/** Reads the path in an argument. A path without a leading slash is accepted only from an obvious client. */
function pathIn(call: Call, file: FrameworkFile, value: Expression | undefined): string | undefined {
  const path = urlPath(file.values.text(value));
  if (path === undefined || /^(?:\{[^#}]*\}|\/)*$/.test(path)) return path === "/" ? path : undefined;
  const isPlain = /^(?:\/|\{#|\{[^}]*\}\/|api\/)/.test(path);
  return isPlain ||
    (CLIENT.test(call.owner) && call.name !== "uri") ||
    (/fetch$/i.test(call.name) && path.includes("/"))
    ? path
    : undefined;
}

const verbCall: CallReader = (call, file) => {
  // Go passes a context first, and Elixir a connection.
  const isSecond = /^(?:go|elixir)$/.test(file.language) && call.arg(0)?.kind === "chain";
  const path =
    pathIn(call, file, call.arg(0, "url", "path")) ??
    (isSecond ? pathIn(call, file, call.arg(1)) : undefined);
  if (path === undefined) return false;
  file.send("url", baseOf(call, file, path) + path, call, { method: methodsIn(call.name)[0] ?? "DELETE" });
  return true;
};

/**
 * In JavaScript a shared client may have a base URL, which is recorded as a constant with the client's name.
 */
function baseOf({ receiver }: Call, file: FrameworkFile, path: string): string {
  if (
    !SCRIPT.includes(file.language) ||
    !receiver ||
    receiver.receiver ||
    receiver.inside ||
    path.startsWith("{")
  )
    return "";
  const isShared =
    !/^(?:axios|ky|\$|this|request)$/.test(receiver.name) &&
    !file.terms.localAt(receiver.name, receiver.start);
  const term = isShared ? file.termOf(receiver) : undefined;
  return term === undefined ? "" : `{#${term}}/`;
}

/**
 * Reads `api = axios.create({ baseURL: "/shop" })`. Another site's host stays in the
 * base, so that no route matches.
 */
const clientWithBase: CallReader = (call, file) => {
  const base = file.values.text(call.arg("baseURL", "baseUrl", "prefixUrl"));
  const name = base === undefined ? undefined : file.routers.assignedTo(call);
  if (name !== undefined) file.found.constants.push([name, urlPath(`${base}/`) ?? `/${base}`]);
};

const requestCall: CallReader = (call, file) => {
  const values = [call.arg("url", "uri", "path", "endpoint"), ...call.values.slice(0, 3)];
  const named = [call.arg("method", "type", "Method"), ...call.values].find(
    (each) => each && METHOD_ARGUMENT.test(file.source.slice(each)),
  );
  if (!named && /^(?:open|call|json|exchange)$/.test(call.name) && !CLIENT.test(call.owner)) return;
  const url = values.find((value) => value !== named && pathIn(call, file, value) !== undefined);
  if (!url) return;
  const chained =
    call.find("receiver", new RegExp(`^(?:${VERBS})$`)) ??
    call.find("next", /^(?:GET|POST|PUT|DELETE|post|put|delete)$/);
  const [method] = methodsIn(named ? file.source.slice(named).slice(-8) : (chained?.name ?? ""));
  // Options that are not literal may hold any method.
  const isOpen = (value: Expression): boolean =>
    value !== url &&
    (value.kind !== "list" ||
      itemsOf(value).some((item) =>
        /^(?:\.\.\.|method)/.test(file.text.slice((item.key ?? item.value).start, item.value.start + 6)),
      ));
  const mayBeAny = call.values.some(isOpen) || call.args.some(({ name }) => name === "method");
  file.send("url", pathIn(call, file, url), call, { method: method ?? (mayBeAny ? undefined : "GET") });
};

/** `CARTS = "/api/carts"`, `cart: (id) => `/carts/${id}`` and a short function that returns such a path. */
const pathConstant: TextRule = {
  text: /(?: =|:|=>|\breturn)\s{0,20}(?=[f$]?["'`](?:\/[\w{$]|[$#]?\{[\w.]{1,40}\}\/|api\/)|[\w.]{1,40} \+ ["']\/)/g,
  match: ({ 0: before, index }, file) => {
    const inner = file.layout.symbols.at(index);
    const isReturned = before.startsWith("r");
    if (inner && isCallable(inner.symbol.kind) ? inner.end - inner.start > 300 : isReturned) return;
    const head = file.text.slice(Math.max(0, index - 150), index);
    const key = /(?:^|[\s{,])(\w+)(?:: ?(?:\([^()]*\)|\w+)(?:: \w+)?)? ?$/.exec(head)?.[1];
    const name = inner && (isReturned || !key || before.startsWith(" = ")) ? inner.symbol.name : key;
    if (!inner || !name || /^(?:path|href|to|url|src|link)$/.test(name)) return;
    const path = urlPath(file.values.text(file.expressions.read(index + before.length)));
    if (path) file.found.constants.push([name, path]);
  },
};

export const CLIENTS: Frameworks = {
  "HTTP clients": {
    languages: ANY,
    rules: [{ calls: VERB_CALL, read: verbCall }, { calls: REQUEST_CALL, read: requestCall }, pathConstant],
  },
  "Instances of axios, ky and ofetch": {
    languages: SCRIPT,
    rules: [{ calls: "create|extend", on: /^(?:axios|ky|\$fetch|ofetch)$/, read: clientWithBase }],
  },
  "Retrofit, Refit, Feign": {
    languages: ["java", "kotlin", "csharp"],
    needs: /retrofit|\bRefit\b|@FeignClient|Exchange\(/,
    rules: [
      {
        calls: `${VERBS.toUpperCase()}|(?:${CAPITAL_VERBS})(?:Mapping|Exchange)?`,
        isAnnotation: true,
        read: (call, file) => {
          const path = urlPath(file.values.text(call.arg(0, "value", "path")));
          file.send("url", path?.replace(/^\//, "{}/"), call, { method: methodsIn(call.name)[0] });
        },
      },
    ],
  },
};
