import { isAbsolute } from "node:path";
import { absolutePath } from "../config/places.js";
import { messageOf, RepobriefError } from "../core/errors.js";
import { shellLine } from "../text/shell.js";
import { CLIENTS, isInUse, placesOf } from "./clients.js";
import { type Edit, instructionsEdit, serverEdit } from "./edits.js";
import { instructionFiles } from "./instruction-files.js";
import { blockLines } from "./instructions.js";
import { commandWords, launchOf } from "./launch.js";
import { CLIENT_NAMES, CLIENT_TITLES, type ClientName } from "./names.js";
import {
  BOM,
  deleteFile,
  followLinks,
  isFileError,
  readOrEmpty,
  readText,
  realFile,
  unlessFileError,
  writeText,
} from "./text-file.js";
import { UndoNotes } from "./undo-notes.js";

export interface SetupRequest {
  /** The default is the installed clients, or with `remove` all clients. */
  clients?: readonly ClientName[];
  /** Changes the user's own settings, for every project. */
  global?: boolean;
  remove?: boolean;
  /** Says what would change, and writes nothing. */
  print?: boolean;
}

export interface SetupChange {
  /** The absolute path under which the client reads the file. It may be a symbolic link. */
  file: string;
  clients: ClientName[];
  part: Edit["part"];
  /** `custom` is an entry that the user has written or changed. It is kept. */
  action: "created" | "added" | "updated" | "unchanged" | "custom" | "removed" | "deleted" | "failed";
  /** repobrief's part, as it would appear in an otherwise empty file. */
  lines: string;
  /** Why a `failed` file was left alone. */
  reason?: string;
}

export interface SetupResult {
  /** With `remove`, this lists only the files that had something to remove. */
  changes: SetupChange[];
  /** What is left for the user to do in each client. */
  nextSteps: string[];
  warnings: string[];
}

interface Job extends SetupRequest {
  /** The project's folder, or undefined for the user's own settings. */
  root: string | undefined;
  notes: UndoNotes;
}

type Target = { file: string; clients: ClientName[]; edit: Edit };

/**
 * Registers the MCP server with coding agents, or removes it. A file that cannot be edited does not stop the others.
 */
export function setUp(workspace: string, request: SetupRequest, dataFolder: string): SetupResult {
  const root = request.global ? undefined : workspace;
  // In the home folder, some project files would be the user's own settings, and no client would read the rest.
  if (root === followLinks(absolutePath("~"))) {
    const hint = "Run it in a project, or add --global for all of them.";
    throw new RepobriefError("invalid_request", "Your home folder is not a project.", hint);
  }
  const job = { ...request, root, notes: new UndoNotes(dataFolder) };
  const [names, words] = [chooseClients(job), commandWords(root)];
  const serverOf = (name: ClientName): Target => {
    const [{ key, entry }, file] = [CLIENTS[name], placesOf(name, root).config];
    return { file, clients: [name], edit: serverEdit(file, key, entry(launchOf(words), root === undefined)) };
  };
  // Clients share instruction files, so a block stays as long as any client that reads it has the server.
  const staying = job.remove
    ? CLIENT_NAMES.filter((name) => !names.includes(name) && isRegistered(serverOf(name), root))
    : [];
  const needed = new Set(
    staying.flatMap((name) => instructionFiles(name, root).slice(0, 1)).map((file) => followLinks(file)),
  );
  const edit = instructionsEdit(blockLines(shellLine(words)));
  const instructions = new Map<string, Target>();
  for (const name of names) {
    for (const file of instructionFiles(name, root).slice(0, job.remove ? undefined : 1)) {
      const real = followLinks(file);
      const target = instructions.get(real) ?? { file, clients: [], edit };
      if (!target.clients.includes(name)) target.clients.push(name);
      if (!needed.has(real)) instructions.set(real, target);
    }
  }
  const changes = [...names.map(serverOf), ...instructions.values()]
    .map((target) => change(target, job))
    .filter(({ action }) => !job.remove || action !== "unchanged");
  const written = changes.filter(
    ({ part, action }) => part === "server" && /created|added|updated/.test(action),
  );
  const nextSteps = written
    .flatMap(({ clients }) => clients)
    .map(
      (name) =>
        `Restart ${CLIENT_TITLES[name]}${root === undefined ? "" : `, and ${CLIENTS[name].approval}`}.`,
    );
  const warnings = isAbsolute(words[0]) && written.length > 0 ? [pathWarning(root)] : [];
  if (job.notes.problem) warnings.push(job.notes.problem);
  return { changes, nextSteps: job.print ? [] : nextSteps, warnings };
}

function pathWarning(root: string | undefined): string {
  const reach = root === undefined ? "until they move" : "only on this machine";
  return `repobrief is not on the PATH, so the entries name its path and Node's, and work ${reach}. For lasting ones, install it with npm's --global, then run setup --remove and setup.`;
}

function chooseClients({ clients = [], remove, print, root }: Job): readonly ClientName[] {
  if (clients.length > 0) return [...new Set(clients)];
  const found = remove ? CLIENT_NAMES : CLIENT_NAMES.filter((name) => isInUse(CLIENTS[name], root));
  if (found.length > 0) return found;
  if (print) return CLIENT_NAMES;
  const hint = `Name the clients to set up, as in \`repobrief setup claude\`. They are ${CLIENT_NAMES.join(", ")}.`;
  throw new RepobriefError("invalid_request", "No coding agent was found on this machine.", hint);
}

function isRegistered({ file, edit }: Target, root: string | undefined): boolean {
  const text = readOrEmpty(file, root);
  return unlessFileError(() => edit.remove(text) !== text) ?? false;
}

function change({ file, clients, edit }: Target, job: Job): SetupChange {
  const described = { file, clients, part: edit.part, lines: edit.add("") };
  try {
    return { ...described, action: (job.remove ? remove : add)(realFile(file, job.root), edit, job) };
  } catch (error) {
    if (!isFileError(error)) throw error;
    return { ...described, action: "failed", reason: messageOf(error) };
  }
}

/**
 * Applies an edit to the text after any byte-order mark. A missing file is treated as empty, and an empty result means
 * no file.
 */
function edited(text: string | undefined, edit: (text: string) => string): string | undefined {
  const mark = text?.startsWith(BOM) ? BOM : "";
  const body = text?.slice(mark.length) ?? "";
  const result = edit(body);
  return result === body ? text : mark + result || undefined;
}

function add(file: string, edit: Edit, { root, notes, print }: Job): SetupChange["action"] {
  const before = readText(file);
  const after = edited(before, edit.add);
  if (after === undefined || after === before)
    return edit.isCustom(before?.replace(BOM, "") ?? "") ? "custom" : "unchanged";
  const isUpdate = edited(before, edit.remove) !== before;
  if (!print) {
    if (!isUpdate) notes.keep(file, before, edited(after, edit.remove));
    // The user's own files are private, because clients add credentials to them.
    const madeFolders = writeText(file, after, root === undefined);
    if (root === undefined) for (const folder of madeFolders) notes.keepFolder(folder);
  }
  if (isUpdate) return "updated";
  return before === undefined ? "created" : "added";
}

function remove(file: string, edit: Edit, { root, notes, print }: Job): SetupChange["action"] {
  const before = readText(file);
  // A file that never names repobrief has nothing to remove, even if it cannot be parsed.
  const withoutPart = before?.includes("repobrief") ? edited(before, edit.remove) : before;
  if (withoutPart === before) return "unchanged";
  const after = notes.restore(file, withoutPart);
  if (!print) {
    // Any empty folder in a project can go. Among the user's folders, only those that the set-up created are deleted.
    if (after === undefined) deleteFile(file, (folder) => (root ? folder !== root : notes.forget(folder)));
    else writeText(file, after, root === undefined);
    notes.forget(file, withoutPart);
  }
  return after === undefined ? "deleted" : "removed";
}
