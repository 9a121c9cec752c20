import { randomUUID } from "node:crypto";
import { type FSWatcher, mkdirSync, realpathSync, rmSync, watch, writeFileSync } from "node:fs";
import { join, sep } from "node:path";
import { codeOf, isMissingFile, messageOf } from "../core/errors.js";
import { isWithin, joinPath, toWorkspacePath } from "../core/paths.js";
import { sharedFileSystem } from "./network-folder.js";

interface WatchListener {
  /** Reports a possible change at or below a path. */
  hint(path: string): void;
  /** Events may have been lost. */
  lostEvents(): void;
  /** There will be no more events. */
  fail(cause: string): void;
}

/** Linux watches one folder at a time. Elsewhere a whole tree takes one handle. */
const IS_RECURSIVE = process.platform === "darwin" || process.platform === "win32";
/**
 * Linux silently drops events once 16,384 are queued. Queued events arrive together,
 * so a large burst is suspect.
 */
const SUSPECT_BURST = 4096;
const COOKIE_WAIT_MS = 2000;

/** Reports changes in the folders that are added to it. A watcher does not keep the process alive. */
export class Watcher {
  /** Each folder's handle, and the scan that last asked for it. */
  readonly #folders = new Map<string, { handle: FSWatcher | undefined; scan: number }>();
  readonly #cookies = new Map<string, () => void>();
  #cookieHandle: FSWatcher | undefined;
  #gitHandle: FSWatcher | undefined;
  #scan = 0;
  #burst = 0;
  #isClosed = false;

  constructor(
    private readonly root: string,
    private readonly cookieFolder: string,
    private readonly listener: WatchListener,
  ) {}

  get folderCount(): number {
    return this.#folders.size;
  }

  has(folder: string): boolean {
    return this.#folders.has(folder);
  }

  /** Watches a folder, before it is listed. The name may now belong to a different folder, so the watch is renewed. */
  add(folder: string): void {
    if (folder === "") this.#checkFileSystem();
    const earlier = this.#folders.get(folder)?.handle;
    const isCovered = IS_RECURSIVE && folder !== "";
    const handle = isCovered
      ? undefined
      : this.#watch(join(this.root, folder), IS_RECURSIVE, (name, type) => this.#onEvent(folder, name, type));
    earlier?.close();
    if (!this.#isClosed) this.#folders.set(folder, { handle, scan: this.#scan });
  }

  /** Watches git's directory too, since a commit changes no file of the workspace. */
  addGitFolder(location: string): void {
    const earlier = this.#gitHandle;
    this.#gitHandle = this.#watch(location, false, () => this.listener.hint(".git/"));
    earlier?.close();
  }

  /** Runs a scan of these paths, and then stops watching the folders below them that the scan did not add. */
  async scanning<T>(paths: readonly string[], scan: () => Promise<T>): Promise<T> {
    const current = ++this.#scan;
    const result = await scan();
    const tops = paths.filter((path) => this.#folders.has(path));
    for (const [folder, { handle, scan }] of tops.length > 0 ? this.#folders : []) {
      if (scan === current || !tops.some((top) => isWithin(folder, top))) continue;
      handle?.close();
      this.#folders.delete(folder);
    }
    return result;
  }

  /**
   * Waits until all earlier events have arrived, by writing a cookie file and awaiting its event.
   * Returns false if that is uncertain.
   */
  async flush(): Promise<boolean> {
    // Windows holds a watch's later events back until its first has been read, so one cookie can overtake them.
    return (await this.#awaitCookie()) && (process.platform !== "win32" || (await this.#awaitCookie()));
  }

  close(): void {
    this.#isClosed = true;
    for (const { handle } of this.#folders.values()) handle?.close();
    this.#folders.clear();
    this.#gitHandle?.close();
    this.#forgetCookieFolder();
    for (const arrive of this.#cookies.values()) arrive();
  }

  #onEvent(folder: string, name: string | null, type: string): void {
    if (this.#burst++ === 0) setImmediate(() => (this.#burst = 0));
    const path = joinPath(folder, name?.split(sep).join("/") ?? "");
    if (name === null || this.#burst === SUSPECT_BURST) this.listener.lostEvents();
    // Windows reports a change to a folder whenever it reports a change inside it.
    else if (!(IS_RECURSIVE && type === "change" && this.has(path))) this.listener.hint(path);
  }

  async #awaitCookie(): Promise<boolean> {
    // On macOS a watch starts after a delay, so a new watch may miss this cookie.
    const isTooSoon = process.platform === "darwin" && !this.#cookieHandle;
    const name = randomUUID();
    let timer: NodeJS.Timeout | undefined;
    const arrival = new Promise<boolean>((resolve) => {
      this.#cookies.set(name, () => resolve(true));
      // If this thread was itself busy, the event may already be queued, so pending events are handled first.
      timer = setTimeout(() => setImmediate(resolve, false), COOKIE_WAIT_MS);
    });
    try {
      const isDropped = this.#dropCookie(name);
      if (isDropped && isTooSoon) return false;
      const hasArrived = isDropped && (await arrival);
      if (!hasArrived) this.#forgetCookieFolder();
      return hasArrived && !this.#isClosed;
    } finally {
      clearTimeout(timer);
      this.#cookies.delete(name);
    }
  }

  #dropCookie(name: string): boolean {
    try {
      if (!this.#cookieHandle) mkdirSync(this.cookieFolder, { recursive: true, mode: 0o700 });
      this.#cookieHandle ??= this.#watch(this.cookieFolder, false, (each) =>
        this.#cookies.get(each ?? "")?.(),
      );
      writeFileSync(join(this.cookieFolder, name), "", { mode: 0o600 });
      rmSync(join(this.cookieFolder, name));
      return this.#cookieHandle !== undefined;
    } catch (error) {
      if (!isMissingFile(error))
        this.#fail(`${this.cookieFolder} cannot be written to (${messageOf(error)})`);
      return false;
    }
  }

  #forgetCookieFolder(): void {
    this.#cookieHandle?.close();
    this.#cookieHandle = undefined;
  }

  #watch(
    location: string,
    recursive: boolean,
    hear: (name: string | null, type: string) => void,
  ): FSWatcher | undefined {
    if (this.#isClosed) return undefined;
    try {
      // On Windows, libuv aborts the process over a short name such as `RUNNER~1`. The root is resolved already.
      const real =
        toWorkspacePath(this.root, location) === undefined ? realpathSync.native(location) : location;
      const handle = watch(real, { persistent: false, recursive }, (type, name) => hear(name, type));
      return handle.on("error", () => this.listener.lostEvents());
    } catch (error) {
      // The scan reports such a folder, and the watch on its parent reports when that changes.
      if (isMissingFile(error) || codeOf(error) === "EACCES") return undefined;
      const limit = { ENOSPC: "max_user_watches", EMFILE: "max_user_instances" }[codeOf(error) ?? ""];
      const setting = process.platform === "linux" ? ` (raise fs.inotify.${limit})` : "";
      this.#fail(limit ? `the system has run out of file watches${setting}` : messageOf(error));
      return undefined;
    }
  }

  #checkFileSystem(): void {
    try {
      const name = sharedFileSystem(this.root);
      if (name) this.#fail(`it is on ${name}, which may not tell of changes`);
    } catch (error) {
      if (!isMissingFile(error)) this.#fail(messageOf(error));
    }
  }

  /** Closing releases the watches, which other programs are probably short of too. */
  #fail(cause: string): void {
    this.close();
    this.listener.fail(cause);
  }
}
