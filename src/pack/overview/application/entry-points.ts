import { groupBy } from "../../../core/collections.js";
import { roleOf } from "../../../core/file-role.js";
import type { CorpusFile } from "../../../core/files.js";
import { depthOf, folderOf } from "../../../core/paths.js";
import type { Route } from "../../../graph/graph.js";
import { listSome, printablePath } from "../../../text/wording.js";
import { isAuxiliary } from "../areas.js";

/** Where frameworks and build tools expect a program to start. */
const STARTS: readonly (readonly [string, RegExp])[] = [
  [
    "program",
    /(^|\/)(main\.(go|rs|py)|__main__\.py|Program\.cs|Main\.(java|kt)|\w{1,40}App(lication)?\.(java|kt))$/,
  ],
  [
    "server",
    /(^|\/)([aw]sgi\.py|config\.ru|public\/index\.php|Startup\.cs|server\.([cm]?[jt]s|go))$|^(\w+\/)?app\.(py|[jt]s)$/,
  ],
  [
    "app",
    /(^|\/)(src\/main\.[jt]sx?|src\/index\.[jt]sx|app\/(layout|root)\.[jt]sx?|pages\/_app\.[jt]sx?|app\.vue|js\/app\.[jt]s)$/,
  ],
  ["middleware", /^(src\/)?(middleware|proxy)\.[jt]s$|(^|\/)app\/Http\/Kernel\.php$/],
  [
    "settings",
    /(^|\/)(settings\.py|config\/(application\.rb|app\.php)|resources\/(config\/)?application\.(properties|ya?ml)|(next|nuxt)\.config\.\w+)$/,
  ],
  ["console", /^(manage\.py|artisan|bin\/(rails|console))$/],
];
const MAX_OF_KIND = 4;
/** A file that declares this many routes for handlers elsewhere is a table of routes. */
const LEAST_ROUTES = 5;

/** Writes one line for each kind of entry point, with the shallowest files first. */
export function describeEntryPoints(files: readonly CorpusFile[], routes: readonly Route[]): string[] {
  const tables = groupBy(
    routes.filter(({ declaration, handler }) => declaration.path !== handler.path),
    ({ declaration }) => declaration.path,
  );
  const found = STARTS.map(([kind, pattern]): [string, string[]] => [
    kind,
    files
      .map(({ path }) => path)
      .filter((path) => pattern.test(path) && roleOf(path) === "source" && !isAuxiliary(folderOf(path)))
      .sort((a, b) => depthOf(a) - depthOf(b)),
  ]);
  const largest = [...tables]
    .filter(([, own]) => own.length >= LEAST_ROUTES)
    .sort((a, b) => b[1].length - a[1].length);
  found.splice(2, 0, ["routes", largest.map(([path]) => path)]);
  return found
    .filter(([, paths]) => paths.length > 0)
    .map(([kind, paths]) => `${kind}: ${listSome(paths.map(printablePath), MAX_OF_KIND)}`);
}
