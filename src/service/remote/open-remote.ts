import { existsSync, mkdirSync, readdirSync, realpathSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { REMOTE_MARK, WORKSPACE_SETTINGS_PATH } from "../../config/names.js";
import { defaultHome } from "../../config/places.js";
import { codeOf, messageOf, RepobriefError } from "../../core/errors.js";
import { Run } from "../../core/run.js";
import { sha256 } from "../../core/sha256.js";
import { removeUnlessInUse } from "../../store/layout.js";
import { withWriterLock } from "../../store/writer-lock.js";
import { escapeControls } from "../../text/wording.js";
import { gitStep, runGit, tryGit } from "../../workspace/git/run-git.js";
import { parseAddress, type RemoteAddress, withoutCredentials } from "./address.js";

export interface RemoteOptions {
  /** A branch, a tag or a commit's full id. The default is the repository's default branch. */
  ref?: string;
  /** Where the clone is kept. The default is `REPOBRIEF_HOME`, or else the platform's usual place. */
  home?: string;
  signal?: AbortSignal;
}

export interface RemoteWorkspace {
  /** The clone's folder, for the service's calls. It must be within the service's roots. */
  workspace: string;
  /** The address, without any password. */
  url: string;
  commit: string;
  warnings: string[];
}

const KEPT_DAYS = 30;
const FETCH = [
  ...["-c", "protocol.ext.allow=never", "-c", "gc.auto=0", "-c", "maintenance.auto=false"],
  ...["fetch", "--quiet", "--depth=1", "--no-tags", "--no-recurse-submodules", "--"],
];
/** A link could point an ignore file at one of the user's files, so links are checked out as plain files. */
const CHECKOUT = [
  ...["-c", "core.symlinks=false", "-c", "core.autocrlf=false"],
  ...["checkout", "--quiet", "--force", "--detach", "--no-recurse-submodules", "FETCH_HEAD", "--"],
];
/** These attributes override the repository's, which could otherwise run one of the user's filters, such as Git LFS. */
const ATTRIBUTES = "* -filter -ident\n";
const UNKNOWN_REF = /couldn't find remote ref|not our ref|unadvertised object|invalid refspec/;

/** Brings a shallow clone of a repository up to date, through the user's own git and credentials. */
export async function openRemote(url: string, options: RemoteOptions = {}): Promise<RemoteWorkspace> {
  const address = parseAddress(url, options.ref);
  const remotes = join(options.home ?? defaultHome(), "remotes");
  const place = join(
    remotes,
    sha256(`${address.label.replace(/(\.git)?\/*$/, "")} ${address.ref}`).slice(0, 16),
  );
  try {
    mkdirSync(place, { recursive: true, mode: 0o700 });
    const clone = join(realpathSync.native(place), folderNameOf(address));
    const run = new Run({ signal: options.signal });
    const opened = await withWriterLock(join(place, "lock"), run, () => update(clone, address, run));
    writeFileSync(join(place, "used"), "");
    removeUnused(remotes);
    return opened;
  } catch (error) {
    if (error instanceof RepobriefError || options.signal?.aborted || codeOf(error) === undefined)
      throw error;
    const message = `The clone cannot be kept in ${remotes}: ${messageOf(error)}`;
    throw new RepobriefError("storage_failed", message, "Set REPOBRIEF_HOME to a writable folder.");
  }
}

/** The repository's own name, which packs and `status` show. */
function folderNameOf({ label }: RemoteAddress): string {
  const name = /(\w[\w.-]{0,60}?)(?:\/?\.git)?\/*$/.exec(label)?.[1];
  return name === undefined || /^(lock|used)$/i.test(name) ? "repository" : name;
}

async function update(workspace: string, address: RemoteAddress, run: Run): Promise<RemoteWorkspace> {
  const { url, label, ref } = address;
  if (!existsSync(join(workspace, REMOTE_MARK))) await create(workspace);
  // Only the holder of our lock runs git here, so any git lock files were left by a killed run.
  for (const name of ["index", "shallow", "HEAD"])
    rmSync(join(workspace, ".git", `${name}.lock`), { force: true });
  const cached = await headOf(workspace);
  const warnings: string[] = [];
  if (cached !== ref.toLowerCase()) {
    const { exitCode, stderr } = await gitStep(workspace, [...FETCH, url, ref], { isOnline: true }).later(
      run.signal,
    );
    if (exitCode === 0) await runGit(workspace, CHECKOUT);
    else if (cached === undefined || UNKNOWN_REF.test(stderr)) throw fetchFailure(address, stderr);
    else warnings.push(`${label} cannot be fetched (${causeIn(stderr)}), so an earlier clone is used.`);
  }
  if (existsSync(join(workspace, WORKSPACE_SETTINGS_PATH)))
    warnings.push(`A remote repository's ${WORKSPACE_SETTINGS_PATH} is not used.`);
  return { workspace, url: label, commit: (await runGit(workspace, ["rev-parse", "HEAD"])).trim(), warnings };
}

/** Creates an empty clone. The marker is written last, so a clone that has it is safe to check out into. */
async function create(workspace: string): Promise<void> {
  rmSync(workspace, { recursive: true, force: true });
  mkdirSync(workspace);
  await runGit(workspace, ["init", "--quiet", "--template="]);
  mkdirSync(join(workspace, ".git", "info"), { recursive: true });
  writeFileSync(join(workspace, ".git", "info", "attributes"), ATTRIBUTES);
  writeFileSync(join(workspace, REMOTE_MARK), "");
}

async function headOf(workspace: string): Promise<string | undefined> {
  const { exitCode, stdout } = await tryGit(workspace, ["rev-parse", "--verify", "--quiet", "HEAD"]);
  return exitCode === 0 ? stdout.trim() : undefined;
}

/** Picks the cause from git's errors. If ssh or the server gave a reason, it is in the first line. */
function causeIn(stderr: string): string {
  const lines = stderr.split("\n").map((line) => line.trim());
  const cause = lines.find((line) => line !== "" && !/^warning:/i.test(line)) ?? "git gave no reason";
  return escapeControls(withoutCredentials(cause.replace(/^(?:fatal|remote|error): |\.$/g, "")));
}

function fetchFailure({ label, ref }: RemoteAddress, stderr: string): RepobriefError {
  if (!UNKNOWN_REF.test(stderr)) {
    const hint = `Check that \`git ls-remote ${label}\` works. A private repository needs git's own login.`;
    return new RepobriefError("git_failed", `${label} cannot be fetched: ${causeIn(stderr)}.`, hint);
  }
  const message =
    ref === "HEAD" ? `${label} has no default branch.` : `${label} offers nothing named ${ref}.`;
  const hint =
    "Give --ref a branch, a tag or a commit's id in full, since git cannot fetch a short one. Name a folder as a path, and not in the address.";
  return new RepobriefError("unknown_revision", message, hint);
}

/** Removes old clones. Their indexes are removed later, like that of any folder that is gone. */
function removeUnused(remotes: string): void {
  const oldest = Date.now() - KEPT_DAYS * 86_400_000;
  const changedAt = (path: string): number | undefined => statSync(path, { throwIfNoEntry: false })?.mtimeMs;
  for (const entry of readdirSync(remotes, { withFileTypes: true })) {
    const place = join(remotes, entry.name);
    if (entry.isDirectory() && (changedAt(join(place, "used")) ?? changedAt(place) ?? oldest) < oldest)
      removeUnlessInUse(place);
  }
}
