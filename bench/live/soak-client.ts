import { mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { baseName } from "../../src/core/paths.js";
import type { GeneratedContext, GrepResult, SearchReply } from "../../src/index.js";
import { type Editable, newName, randomNumbers, withDefinition } from "./edits.js";
import type { Server } from "./server.js";

/** A file as this client last left it. */
interface Owned {
  original: Editable;
  /** Undefined while it is deleted. */
  path: string | undefined;
  name: string | undefined;
}

/** A client that edits its own files, and after each edit checks that the server shows the change. */
export class SoakClient {
  readonly #files: Owned[];
  readonly #random: (below: number) => number;
  #folder: string;

  constructor(
    private readonly server: Server,
    private readonly root: string,
    private readonly id: number,
    files: readonly Editable[],
  ) {
    this.#files = files.map((original) => ({ original, path: original.path, name: undefined }));
    this.#random = randomNumbers(Date.now() + id * 7919);
    this.#folder = `soak-${id}/0`;
  }

  /** Makes one change and queries it. Returns a description of the answer if it was stale. */
  async step(): Promise<string | undefined> {
    const file = this.#files[this.#random(this.#files.length)] as Owned;
    const before = { ...file };
    this.#change(file);
    const expected = file.path && file.name ? [file.path] : [];
    const query = file.name ?? before.name;
    if (query === undefined) return undefined;
    const way = this.#random(10);
    if (way < 3 && file.path) {
      const { selectedFiles } = await this.server.call<GeneratedContext>("generate", {
        files: [file.path],
        maxTokens: "128k",
        // A redacted text would differ from the file.
        secrets: "warn",
      });
      const isCurrent =
        selectedFiles[0]?.content === withDefinition(file.original, query).replaceAll("\r\n", "\n");
      return isCurrent ? undefined : `The pack of ${file.path} is not its text.`;
    }
    if (way === 9) return this.#ask(file, before.name);
    const found = way < 5 ? await this.#grep(query) : await this.#search(query);
    return found.join() === expected.join()
      ? undefined
      : `${query} is in [${expected}], and was found in [${found}].`;
  }

  restore(): void {
    rmSync(join(this.root, `soak-${this.id}`), { recursive: true, force: true });
    for (const { original } of this.#files) writeFileSync(join(this.root, original.path), original.text);
  }

  /** Mostly a save, plain or by renaming. Otherwise a deletion, a move into a new folder, or a move of that folder. */
  #change(file: Owned): void {
    const [kind, at] = [this.#random(100), (path: string): string => join(this.root, path)];
    if (kind < 2 && file.path && file.name) {
      rmSync(at(file.path));
      [file.path, file.name] = [undefined, undefined];
    } else if (kind < 4 && file.path && file.name) {
      const path = `${this.#folder}/${newName(this.#random)}/${baseName(file.path)}`;
      mkdirSync(dirname(at(path)), { recursive: true });
      renameSync(at(file.path), at(path));
      file.path = path;
    } else if (kind < 10 && file.path?.startsWith(`${this.#folder}/`)) {
      const folder = `soak-${this.id}/${newName(this.#random)}`;
      renameSync(at(this.#folder), at(folder));
      for (const each of this.#files) each.path = each.path?.replace(`${this.#folder}/`, `${folder}/`);
      this.#folder = folder;
    } else {
      [file.path, file.name] = [file.path ?? file.original.path, newName(this.#random)];
      const written = at(kind < 40 ? `${file.path}.tmp` : file.path);
      writeFileSync(written, withDefinition(file.original, file.name));
      renameSync(written, at(file.path));
    }
  }

  /** A question in words need not find the file, but must not show the file's earlier content. */
  async #ask({ path, name }: Owned, earlier: string | undefined): Promise<string | undefined> {
    const query = `what does ${name ?? earlier} do to the count, and ${earlier ?? "why"}`;
    const { results } = await this.server.call<SearchReply>("search", { query });
    const isStale = ({ content, path: found }: SearchReply["results"][number]): boolean =>
      name !== undefined && content.includes(name)
        ? found !== path
        : earlier !== undefined && content.includes(earlier);
    return results.some(isStale)
      ? `A question about ${name ?? earlier} showed what was there before.`
      : undefined;
  }

  async #grep(pattern: string): Promise<string[]> {
    return (await this.server.call<GrepResult>("grep", { pattern })).files;
  }

  async #search(query: string): Promise<string[]> {
    const { results } = await this.server.call<SearchReply>("search", { query });
    return [...new Set(results.filter(({ content }) => content.includes(query)).map(({ path }) => path))];
  }
}
