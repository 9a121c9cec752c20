/** A route with several optional parts has a path for each choice, up to this many. */
const MAX_VARIANTS = 8;
const LOCAL_ORIGIN = /^(?:https?|wss?):\/\/(?:[^/.]*|127\.[\d.]+(?::[^/]*)?|\{[^/]*)(?=\/)/;

/**
 * Normalises a route's path from any framework's notation, such as `:id`, `<int:id>`,
 * `{id:[0-9]+}`, `*rest` or `(/:page)`.
 */
export function routePaths(written: string): string[] {
  const path = written
    .replace(/\(\.:format\)|\{\$\}|\?<.*|^~/g, "")
    .replace(
      /\{(\*{0,2})(\w*)([:=](?:[^{}]|\{[^{}]*\})*)?(\.\.\.|\?)?\}/g,
      (_, stars, name, rule = "", end) => {
        const isRest = stars !== "" || end === "..." || /^:(?:path|\.[*+])$/.test(rule);
        return `{${isRest ? "*" : ""}${name}}${end === "?" || rule.endsWith("?") ? "?" : ""}`;
      },
    )
    .replace(
      /<(?:(\w+):)?(\w+)(\.\.)?>/g,
      (_, type, name, dots) => `{${type === "path" || dots ? "*" : ""}${name}}`,
    )
    .replace(
      /:([A-Za-z_]\w*)(?:\([^/():]*\)|\{[^{}/]*\})?([*+]?)/g,
      (_, name, many) => `{${many ? "*" : ""}${name}}`,
    )
    .replace(/(?<=^|\/)\*{1,2}(\w*)$/, "{*$1}")
    .replace(/(\/\{\w*\})\?/g, "($1)");
  const [paths, done] = [[path], new Set<string>()];
  for (const each of paths) {
    const optional = /\(([^()]*)\)/;
    if (!optional.test(each)) done.add(each);
    else if (paths.length < 4 * MAX_VARIANTS)
      paths.push(each.replace(optional, ""), each.replace(optional, "$1"));
  }
  return [...done].slice(0, MAX_VARIANTS);
}

/** Converts a regular expression, as in Django's `re_path`, to a path. */
export function pathOfPattern(pattern: string): string {
  return pattern
    .replace(/\((?:\?P<(\w+)>)?(?:[^()]|\([^()]*\))*\)\??/g, (_, name = "value") => `{${name}}`)
    .replace(/[\^$\\?]/g, "");
}

/**
 * Extracts the path that a client requests. Returns undefined if the text is not a
 * URL or leads to another site.
 */
export function urlPath(text: string | undefined): string | undefined {
  const path = text
    ?.replace(LOCAL_ORIGIN, "{}")
    .replaceAll("{=", "{")
    .replace(/\?.*|(?<!\{)#.*/s, "")
    .replace(/%[sdv]|(?<=\/):\w+/g, "{}");
  return path && !/[\s<>*]|:\/\/|^\/\/|^\.|^@/.test(path) ? path : undefined;
}
