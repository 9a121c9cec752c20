import { folderOf } from "../core/paths.js";
import type { Destination } from "../models/destination.js";
import { ModelError } from "../models/model.js";
import type { Notes } from "../store/notes.js";
import { printablePath } from "../text/wording.js";

/** Files and folders that may be sent to a remote model. The empty path is the whole workspace. */
export class AllowedPaths {
  readonly #paths: ReadonlySet<string>;

  constructor(paths: readonly string[]) {
    this.#paths = new Set(paths);
  }

  get isAll(): boolean {
    return this.#paths.has("");
  }

  get isEmpty(): boolean {
    return this.#paths.size === 0;
  }

  covers(path: string): boolean {
    for (let part = path; part !== ""; part = folderOf(part)) if (this.#paths.has(part)) return true;
    return this.isAll;
  }
}

/** Lists the paths that an `index` run gives consent for. A folder covers future files too, and a glob does not. */
export function pathsNamed(targets: readonly string[], files: readonly { path: string }[]): string[] {
  if (targets.length === 0) return [""];
  const named = new AllowedPaths(targets);
  return [...targets, ...files.map(({ path }) => path).filter((path) => !named.covers(path))];
}

/** What one request may send to remote models. `index` gives consent, for one address and for the paths that it names. */
export class Consent {
  #isQueryQuoted = false;

  constructor(private readonly notes: Notes) {}

  /** Marks the query as taken from a file, an issue or a tool's output. Such a query may quote any file. */
  noteQuotedQuery(): void {
    this.#isQueryQuoted = true;
  }

  /** Returns the paths that may go to an address, or undefined if not even a query may. */
  allowed({ model, addressId }: Destination): AllowedPaths | undefined {
    const { consents, isApproved } = this.notes.vectors(model);
    // Release 1.0.0 did not record which paths were allowed. Its approval covers typed queries to the first address
    // that is seen, and no files.
    if (isApproved && !consents) {
      this.notes.saveVectors(model, { consents: { [addressId]: [] } });
      return new AllowedPaths([]);
    }
    const paths = consents?.[addressId];
    return paths && new AllowedPaths(paths);
  }

  /** Adds to what was allowed before. */
  grant({ model, addressId }: Destination, paths: readonly string[]): void {
    const { consents } = this.notes.vectors(model);
    const all = new Set([...(consents?.[addressId] ?? []), ...paths]);
    this.notes.saveVectors(model, { consents: { ...consents, [addressId]: all.has("") ? [""] : [...all] } });
  }

  /** Why the query, and these files, may not be sent. Undefined if they may. */
  refusal(
    { description }: Destination,
    allowed: AllowedPaths | undefined,
    paths: readonly string[] = [],
  ): ModelError | undefined {
    if (!allowed)
      return new ModelError(
        `Nothing of this workspace may be sent to ${description} yet.`,
        "`repobrief index` allows it.",
      );
    if (allowed.isAll) return undefined;
    const outside = paths.find((path) => !allowed.covers(path));
    if (outside === undefined && !this.#isQueryQuoted) return undefined;
    const subject =
      outside === undefined ? "The query may quote files that are" : `${printablePath(outside)} is`;
    return new ModelError(
      `${subject} outside the paths that may be sent to ${description}.`,
      "`repobrief index`, without paths, allows all.",
    );
  }
}
