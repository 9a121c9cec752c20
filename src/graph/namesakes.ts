import { getOrCreate } from "../core/collections.js";
import type { FileRef } from "../core/files.js";
import { baseName, folderOf } from "../core/paths.js";
import { upwardsFrom } from "./locations.js";

/**
 * Assigns the tests or documents of one name to the nearest source files of that name. Thousands of files may
 * share a name, so a lookup's cost depends only on the path's depth and the size of the result.
 */
export class Namesakes {
  /** For each place, the indexes of the companions that belong to any source there. */
  readonly #claims = new Map<string, number[]>();

  constructor(
    sources: readonly FileRef[],
    private readonly companions: readonly FileRef[],
  ) {
    const taken = new Set(sources.flatMap(({ path }) => placesOf(path)));
    for (const [at, { path }] of companions.entries()) {
      // The queried file need not be a source, so nearer places are claimed even if they have no source.
      for (const place of placesOf(path)) {
        getOrCreate(this.#claims, place, () => []).push(at);
        if (taken.has(place)) break;
      }
    }
  }

  /** Returns a file's companions in their original order. */
  companionsOf(path: string): string[] {
    return [...new Set(placesOf(path).flatMap((place) => this.#claims.get(place) ?? []))]
      .sort((a, b) => a - b)
      .map((at) => (this.companions[at] as FileRef).path)
      .filter((each) => each !== path);
  }
}

/**
 * Lists a file's places from narrowest to widest. Test folders often mirror the source tree, so the name of
 * the file's own folder matters more than the leading folders.
 */
function placesOf(path: string): string[] {
  const [folders, own] = [upwardsFrom(folderOf(path)), baseName(folderOf(path))];
  return [...folders.map((folder) => `${own}//${folder}`), ...folders];
}
