import { join, posix } from "node:path";
import { baseName, folderOf, joinPath, toWorkspacePath } from "../../core/paths.js";
import { sha256 } from "../../core/sha256.js";
import { type Steps, take } from "../../core/steps.js";
import type { RuleList } from "../../text/rule-list.js";
import { MAX_FILE_BYTES } from "../file-bytes.js";
import { PRIVACY_FILES, RULE_FILES } from "../ignore/file-names.js";
import { type RuleFileKind, readRuleFile } from "../ignore/rule-files.js";
import { decodeRuleText } from "../ignore/rule-sources.js";
import type { Rules } from "../ignore/rules.js";
import { judge, type Scope, scopeBelow, topScope, type Verdict } from "../ignore/scope.js";
import { readBlobs } from "./blobs.js";
import { TREE_ENTRY } from "./commit-listing.js";
import { findTop, indexStamp } from "./git-folder.js";
import type { Stamped } from "./git-memory.js";
import { LINK, SUBMODULE } from "./modes.js";
import { isCheckedOut } from "./revisions.js";
import { forEachMatch, gitStep, outputOf } from "./run-git.js";
import { loadSettings } from "./settings.js";

/** Names git's index where a commit id is expected. */
export const STAGED = "staged";

/** The rule files and submodules of one repository at one revision. Paths are relative to its top. */
interface RuleFiles {
  /** The bytes are in base64, and null where they cannot be read. */
  files: [path: string, bytes: string | null][];
  submodules: [path: string, commit: string][];
}

const MAX_LINK_HOPS = 8;

export function isRuleFile(path: string): boolean {
  return RULE_FILES.includes(baseName(path));
}

/** The ignore rules of a commit or of git's index, regardless of what is on disk. */
export class RevisionRules {
  readonly #top: string;
  readonly #prefix: string;
  readonly #files = new Map<string, string | null>();
  /** The revision of each repository found so far, by path. */
  readonly #revisions: Map<string, string>;
  readonly #scopes = new Map<string, Scope>();
  #ignoresCase = false;

  constructor(
    private readonly current: Rules,
    revision: string,
    private readonly warnings: Set<string>,
  ) {
    this.#top = findTop(current.root) ?? current.root;
    this.#prefix = toWorkspacePath(this.#top, current.root) ?? "";
    this.#revisions = new Map([["", revision]]);
  }

  /** Judges an entry of the revision. The entry counts as tracked, so git's rules do not hide it. */
  *verdictOn(path: string, isFolder: boolean): Steps<Verdict> {
    const scope = yield* this.#scopeAt(joinPath(this.#prefix, folderOf(path)));
    return judge(scope, { name: baseName(path), isFolder, committed: true });
  }

  /** Whether the revision holds the entry in spite of its own `.gitignore`, as after `git add --force`. */
  *isForced(path: string, isFolder: boolean): Steps<boolean> {
    const scope = yield* this.#scopeAt(joinPath(this.#prefix, folderOf(path)));
    return judge(scope, { name: baseName(path), isFolder }).excludedBy !== undefined;
  }

  *#scopeAt(path: string): Steps<Scope> {
    const known = this.#scopes.get(path);
    if (known) return known;
    const scope: Scope =
      path === "" ? topScope() : scopeBelow(yield* this.#scopeAt(folderOf(path)), baseName(path));
    yield* this.#enterRepository(path);
    const [ai, git, filter] = [".aiignore", ".gitignore", ".gitattributes"].map((kind) =>
      this.#listIn(scope, kind as RuleFileKind),
    );
    if (ai) scope.ai = [...scope.ai, { list: ai, mayInclude: !scope.verdict.excludedBy }];
    if (this.current.options.usePrivacyFiles)
      scope.privacy = [...scope.privacy, ...PRIVACY_FILES.flatMap((kind) => this.#listIn(scope, kind) ?? [])];
    if (git) scope.git = [...scope.git, git];
    if (filter) scope.filters = [...(scope.filters ?? []), filter];
    this.#scopes.set(path, scope);
    return scope;
  }

  *#enterRepository(path: string): Steps<void> {
    const [revision, folder] = [this.#revisions.get(path), join(this.#top, path)];
    if (revision === undefined || (path !== "" && !isCheckedOut(folder))) return;
    const { git } = this.current;
    if (path === "") this.#ignoresCase = (yield* loadSettings(folder, git)).ignoreCase;
    const stamp = revision === STAGED ? indexStamp(folder) : revision;
    // The commit's first digit selects one of a few cache slots, so that the store stays small.
    const key = `rule-files-${sha256(folder).slice(0, 8)}-${revision[0]}`;
    const known = git.last<Stamped<RuleFiles>>(key);
    const found = known?.stamp === stamp ? known : yield* readRuleFiles(folder, revision, path !== "");
    if (!found) return;
    // An incomplete result is not stored, since a partial clone may fetch the missing files later.
    if (found !== known && found.files.every(([, bytes]) => bytes !== null))
      git.store(key, { ...found, stamp });
    for (const [file, bytes] of found.files) this.#files.set(joinPath(path, file), bytes);
    for (const [inner, commit] of found.submodules) this.#revisions.set(joinPath(path, inner), commit);
  }

  #listIn({ path: base, macros }: Scope, kind: RuleFileKind): RuleList | undefined {
    const path = joinPath(base, kind);
    const bytes = this.#files.get(path);
    if (bytes === undefined || (kind === ".aiignore" && !this.current.options.useAiIgnore)) return undefined;
    // A `.gitignore` is used here only to detect forced additions, so an unreadable
    // one need not hide anything.
    if (bytes === null && kind === ".gitignore") return undefined;
    const read = (): string => {
      if (bytes === null) throw new Error("this partial clone lacks it, or it is too large");
      return decodeRuleText(Buffer.from(bytes, "base64"));
    };
    const state = this.#revisions.get("") === STAGED ? "staged" : "committed";
    const source = `the ${state} ${posix.relative(`/${this.#prefix}`, `/${path}`)}`;
    const warn = (message: string): unknown => this.warnings.add(message.replace("the", "The"));
    return readRuleFile(
      join(this.#top, path),
      kind,
      { source, base, ignoreCase: this.#ignoresCase, macros },
      warn,
      read,
    );
  }
}

/** Returns undefined for a submodule that lacks the commit, whose content cannot be read either. */
function* readRuleFiles(top: string, revision: string, isSubmodule: boolean): Steps<RuleFiles | undefined> {
  const args = revision === STAGED ? ["ls-files", "--stage", "-z"] : ["ls-tree", "-r", "-z", revision];
  const result = yield* take(gitStep(top, args));
  if (isSubmodule && result.exitCode !== 0) return undefined;
  const entries = new Map<string, { mode: string; id: string }>();
  const [paths, submodules]: [string[], RuleFiles["submodules"]] = [[], []];
  yield* forEachMatch(outputOf(args, result), TREE_ENTRY, ([, mode = "", id = "", path = ""]) => {
    entries.set(path, { mode, id });
    if (mode === SUBMODULE) submodules.push([path, id]);
    else if (isRuleFile(path)) paths.push(path);
  });

  const files: RuleFiles["files"] = [];
  let pending = paths.map((path) => ({ path, target: path }));
  for (let hops = 0; pending.length > 0 && hops <= MAX_LINK_HOPS; hops++) {
    const found = pending.flatMap((each) => {
      const entry = entries.get(each.target);
      return entry ? { ...each, ...entry } : [];
    });
    const ids = found.map(({ id }) => id);
    const blobs = yield* readBlobs(top, ids, MAX_FILE_BYTES);
    pending = [];
    for (const { path, target, mode, id } of found) {
      const bytes = blobs.get(id)?.bytes;
      if (bytes && mode === LINK) pending.push({ path, target: posix.join(folderOf(target), `${bytes}`) });
      else files.push([path, bytes?.toString("base64") ?? null]);
    }
  }
  // The result is cloned, since a matched substring would keep the whole listing in memory.
  return structuredClone({ files, submodules });
}
