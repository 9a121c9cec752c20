import type { CorpusFile } from "../core/files.js";
import { familyOf, linkerOf } from "./languages/registry.js";
import type { Loose } from "./link-file.js";
import { type Entity, lastName, outerName } from "./unit.js";

/** With more candidates than this, a guess says nothing. */
export const MAX_CANDIDATES = 4;

export function isDocument({ language }: CorpusFile): boolean {
  return language === "markdown";
}

/** Whether code in one file could mean a symbol of the other. */
export function canMention(user: CorpusFile, definer: CorpusFile): boolean {
  return isDocument(user) || familyOf(user) === familyOf(definer);
}

/** Whether the name is evidence enough by itself. `purgeLeases` is; `get` could be any library's. */
export function isTelling({ name, isMember }: Loose, user: CorpusFile): boolean {
  if (/[a-z\d][A-Z]|[A-Za-z\d]_[A-Za-z]/.test(name)) return true;
  if (isMember || name.length < 3) return false;
  // Where imports are followed, a bare name that none explains is most likely built in.
  return !linkerOf(user).needsSelf && (/^[A-Z]/.test(name) || !isDocument(user));
}

/** Of all the symbols with a mention's name, the likeliest. `isNear` says which files the user depends on. */
export function likeliest(
  loose: Loose,
  user: CorpusFile,
  namesakes: readonly Entity[],
  isNear: (path: string) => boolean,
): Entity[] {
  const isMemberOnly = loose.isMember && linkerOf(user).needsSelf;
  const possible = namesakes.filter(
    ({ unit, name }) => canMention(user, unit.file) && !(isMemberOnly && outerName(name) === ""),
  );
  const owned = possible.filter(({ name }) => lastName(outerName(name)) === loose.qualifier);
  if (owned.length > 0) return owned;
  const near = possible.filter(({ unit }) => isNear(unit.path));
  if (near.length > 0 || !isTelling(loose, user)) return near;
  // A bare name is a member only inside its own type, where it would have been resolved.
  const free = loose.isMember ? [] : possible.filter(({ name }) => outerName(name) === "");
  return free.length > 0 ? free : possible;
}
