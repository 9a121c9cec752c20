import { posix } from "node:path";
import { groupBy, maxOf } from "../core/collections.js";
import { baseName, folderOf } from "../core/paths.js";

const ABSOLUTE = /^(\/|[A-Za-z]:\/)/;
/** Other people's code, whose names may be the same as the workspace's. */
const LIBRARY =
  /^node:|(^|\/)(node_modules|(site|dist)-packages|lib\/python[\d.]*|pkg\/mod|\.cargo|\.rustup|rustc|rustlib)\/|^\/usr\/(?!src\/)|\/go[\d.-]*\/(x64\/)?src\/[^./]+\//;

/** Finds the workspace's file for a path that a tool or a person wrote, perhaps on another machine. */
export class FileFinder {
  readonly #root: string;
  #byName: Map<string, string[]> | undefined;

  /** `context` is the text that the paths come from. Where several files fit, it may name the right one's folder. */
  constructor(
    root: string,
    private readonly files: { has(path: string): boolean; all(): Iterable<string> },
    private readonly context: string,
  ) {
    this.#root = `${root.replaceAll("\\", "/").replace(/\/$/, "")}/`;
  }

  find(written: string): string | undefined {
    const path = posix.normalize(fromUrl(written).replaceAll("\\", "/"));
    const inside = path.startsWith(this.#root) ? path.slice(this.#root.length) : undefined;
    if (inside !== undefined) return this.files.has(inside) ? inside : undefined;
    if (!ABSOLUTE.test(path) && !path.startsWith("../") && this.files.has(path)) return path;
    if (LIBRARY.test(path)) return undefined;

    this.#byName ??= groupBy(this.files.all(), baseName);
    const parts = path.split("/").filter((part) => part !== "..");
    const namesakes = this.#byName.get(baseName(path)) ?? [];
    const fits = namesakes.map((each) => fit(each.split("/"), parts));
    const most = maxOf(fits);
    const best = namesakes.filter((_, at) => most > 0 && fits[at] === most);
    // A package's tools name files from its own folder.
    const isNamed = (each: string): boolean =>
      this.context.includes(each.slice(0, -parts.join("/").length - 1) || folderOf(each));
    const chosen = best.length > 1 ? best.filter(isNamed) : best;
    return chosen.length === 1 && this.files.has(chosen[0] as string) ? chosen[0] : undefined;
  }
}

function fromUrl(written: string): string {
  if (!written.startsWith("file://")) return written;
  const path = written.replace(/^file:\/\/(\/(?=[A-Za-z]:))?|\?.*/g, "");
  return path.replace(/(%[\da-f]{2})+/gi, (run) => Buffer.from(run.replaceAll("%", ""), "hex").toString());
}

/** How many names the two end in alike, or 0 if that is too few to mean the same file. */
function fit(own: readonly string[], written: readonly string[]): number {
  let shared = 0;
  while (shared < Math.min(own.length, written.length) && own.at(-1 - shared) === written.at(-1 - shared))
    shared++;
  // A Go package's path need not end as its folder does.
  const isEnough =
    shared === Math.min(own.length, written.length) || (own.at(-1)?.endsWith(".go") && written[0] !== "");
  return isEnough ? shared : 0;
}
