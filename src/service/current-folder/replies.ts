import { type FromFolder, relativePath } from "../../core/current-folder.js";
import { typedAs } from "../../pack/select/typed.js";

/** The fields whose text, or list of texts, starts with a path. `owner.name` matches only inside that owner. */
const PATH_FIELDS = new Set([
  ...["path", "paths", "oldPath", "file", "files", "folder", "dependsOn", "cycle", "mentioned"],
  ...["openFiles", "unsavedFiles", "recentlyModified", "gitChanges", "ignoreFiles"],
  ...[".added", ".modified", ".deleted", ".created", ".kept"],
  ...["results.id", "references.from", "references.to", "references.through", "callers.uses"],
  "tests.subject",
]);
/** These fields hold what others wrote, or queries from other folders, so they are not converted. */
const FOREIGN_FIELDS = new Set(["issue", "issues", "related", "queries"]);

/** Copies a reply, making every path relative to the current folder. Rendered texts already have such paths. */
export function withPathsFrom<T>(place: FromFolder, reply: T): T {
  const rewrite = (owner: string, name: string, value: unknown): unknown => {
    if (Array.isArray(value)) return value.map((each) => rewrite(owner, name, each));
    if (typeof value === "object" && value !== null) return rewriteAll(name, value);
    if (typeof value !== "string") return value;
    if (name === "target") return typedAs(place, value);
    return PATH_FIELDS.has(name) || PATH_FIELDS.has(`${owner}.${name}`) ? relativePath(place, value) : value;
  };
  const rewriteAll = (owner: string, value: object): object => {
    // Files of the team index, and errors in files outside the workspace, keep their paths.
    if (("repo" in value && value.repo) || ("inWorkspace" in value && !value.inWorkspace)) return value;
    const entries = Object.entries(value).map(([name, each]): [string, unknown] => {
      if (owner === "byFile") return [relativePath(place, name), rewrite(owner, "", each)];
      if (owner === "rule" && name === "source" && "line" in value) return [name, relativePath(place, each)];
      return [name, FOREIGN_FIELDS.has(name) ? each : rewrite(owner, name, each)];
    });
    return Object.fromEntries(entries);
  };
  return rewrite("", "", reply) as T;
}
