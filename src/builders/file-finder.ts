import { posix } from "node:path";
import { getOrCreate, groupBy } from "../core/collections.js";
import { baseName, folderOf, isWithin } from "../core/paths.js";

const ABSOLUTE = /^(\/|[A-Za-z]:\/)/;
/** Matches paths in dependencies, whose file names may be the same as the workspace's. */
const LIBRARY =
  /^node:|(^|\/)(node_modules|(site|dist)-packages|lib\/python[\d.]*|Python[\d.]*\/(x64\/)?Lib|pkg\/mod|\.cargo|\.rustup|rustc|rustlib|gems|vendor|\.nuget|Program Files[^/]*)\/|^\/usr\/(?!src\/)|\/[Gg]o[\d.-]*\/(x64\/)?src\/[^./]+\//;
/**
 * Matches the usual mount points of a project in a container. The mounted folder may be any folder of the workspace.
 */
const MOUNT =
  /^\/(?:(?:usr\/src|home\/[^/]+|opt|srv)\/app|var\/www(?:\/html)?|var\/task|app|src|source|code|workspace|build|rails|srv)(?=\/)/;
/** What development servers and bundlers put before a path: a local host, or a scheme and a layer of their own. */
const SERVED =
  /^(?:about:\/\/React\/\w+\/|rsc:\/\/React\/\w+\/)?(?:https?:\/\/(?:localhost|[\d.]+|[^/]+\.(?:local|localhost|test)|[^/]+:\d+)\/(?:@fs(?:\/(?=[A-Za-z]:))?)?|(?:webpack(?:-internal)?|turbopack):\/\/(?:@[^/]+\/)?[^/]*\/(?:\([\w-]+\)\/|\[project\]\/)?|file:\/\/(?:\/(?=[A-Za-z]:))?)/;

/** Finds the workspace's file for a path that a tool or a person wrote, perhaps on another machine. */
export class FileFinder {
  readonly #root: string;
  #byName: Map<string, string[]> | undefined;
  /** For each file name that was looked up, the files with that name, by every suffix of their paths. */
  readonly #suffixes = new Map<string, Map<string, string[]>>();
  readonly #chosen = new Map<string, string | undefined>();
  readonly #isNamed = new Map<string, boolean>();

  /**
   * `context` is the text that the paths come from. If several files match, it may name the right folder. A relative
   * path is tried in `currentFolder` first.
   */
  constructor(
    root: string,
    private readonly files: { has(path: string): boolean; all(): Iterable<string> },
    private readonly context: string,
    private readonly currentFolder = "",
  ) {
    this.#root = `${root.replaceAll("\\", "/").replace(/\/$/, "")}/`;
  }

  find(written: string): string | undefined {
    const local = fromUrl(written);
    // Any other URL names a script from another site.
    if (/^https?:/.test(local)) return undefined;
    const path = posix.normalize(local.replaceAll("\\", "/"));
    const inside = path.startsWith(this.#root) ? path.slice(this.#root.length) : undefined;
    if (inside !== undefined) return this.files.has(inside) ? inside : undefined;
    const exact = ABSOLUTE.test(path) ? [] : [posix.join(this.currentFolder, path), path];
    const found = exact.find((each) => !each.startsWith("../") && this.files.has(each));
    if (found !== undefined) return found;
    if (LIBRARY.test(path)) return undefined;

    const parts = path.split("/").filter((part) => part !== "..");
    // A Go package's path need not end in its folder's path, so any matching suffix counts.
    const isPackage = path.endsWith(".go") && !ABSOLUTE.test(path);
    const suffixes = this.#suffixesOf(baseName(path));
    const belowMount = parts.length - (MOUNT.exec(path)?.[0].split("/").length ?? 0);
    let [suffix, best] = ["", ""];
    for (const [at, part] of parts.toReversed().entries()) {
      suffix = at === 0 ? part : `${part}/${suffix}`;
      if (!suffixes.has(suffix)) break;
      if (isPackage || at === parts.length - 1) best = suffix;
      else if (suffixes.has(`/${suffix}`)) best = `/${suffix}`;
      else if (at >= belowMount - 1) best = suffix;
    }
    return getOrCreate(this.#chosen, best, () => this.#choose(suffixes.get(best) ?? [], best));
  }

  /** Indexes a name's files by path suffix. A suffix that starts with a slash stands for the whole path. */
  #suffixesOf(name: string): Map<string, string[]> {
    this.#byName ??= groupBy(this.files.all(), baseName);
    return getOrCreate(this.#suffixes, name, () => {
      const suffixes = new Map<string, string[]>();
      for (const path of this.#byName?.get(name) ?? [])
        for (const suffix of [`/${path}`, ...path.split("/").map((_, at, all) => all.slice(at).join("/"))])
          getOrCreate(suffixes, suffix, () => []).push(path);
      return suffixes;
    });
  }

  /**
   * Chooses among files with the same suffix. In a monorepo, tools name files from their package's folder, which the
   * text often mentions.
   */
  #choose(candidates: readonly string[], suffix: string): string | undefined {
    const isNamed = (path: string): boolean => {
      const folder = path.slice(0, -suffix.length - 1) || folderOf(path);
      return getOrCreate(this.#isNamed, folder, () => this.context.includes(folder));
    };
    const near = candidates.filter((path) => isWithin(path, this.currentFolder));
    const named = candidates.length > 1 ? candidates.filter(isNamed) : candidates;
    const [chosen, rival] = named.length === 1 ? named : near;
    return chosen !== undefined && rival === undefined && this.files.has(chosen) ? chosen : undefined;
  }
}

function fromUrl(written: string): string {
  // A browser's console shortens an address to its name and its query.
  if (!SERVED.test(written)) return written.replace(/(?<=\.\w+)\?[\w=&.-]+$/, "");
  const path = written.replace(SERVED, "").replace(/\?.*/, "");
  return path.replace(/(%[\da-f]{2})+/gi, (run) => Buffer.from(run.replaceAll("%", ""), "hex").toString());
}
