import type { CorpusFile, FileId } from "../core/files.js";
import { familyOf, linkerOf } from "./languages/registry.js";
import { isTemplateFor } from "./languages/templates.js";

/** A guess with more candidates than this is too ambiguous to link. */
export const MAX_CANDIDATES = 4;

/** A symbol that a name may mean. */
export interface Definition {
  id: FileId;
  file: CorpusFile;
  symbol: number;
  /** The hash of the last part of its owner's name, which is empty unless `isOwned`. */
  owner: number;
  isOwned: boolean;
  isType: boolean;
}

/** How an unresolved name is written. */
interface UnresolvedName {
  /** The hash of the name before its accessor. */
  qualifier: number;
  isMember: boolean;
  isDistinctive: boolean;
}

export function isDocument({ language }: CorpusFile): boolean {
  return language === "markdown" || language === "rst";
}

/** Whether code in one file could mean a symbol of the other. */
export function canMention(user: CorpusFile, definer: CorpusFile): boolean {
  return (
    user.language === definer.language ||
    isDocument(user) ||
    familyOf(user) === familyOf(definer) ||
    isTemplateFor(user, familyOf(definer))
  );
}

/**
 * Whether a name alone is enough evidence for a link. `purgeLeases` is, but `get`
 * could belong to any library.
 */
export function isDistinctive(
  { name, isMember }: { name: string; isMember: boolean },
  user: CorpusFile,
): boolean {
  if (/[a-z\d][A-Z]|[A-Za-z\d]_[A-Za-z]/.test(name)) return true;
  if (isMember || name.length < 3) return false;
  // In a language whose imports are followed, a bare name that no import explains is probably built in.
  return !linkerOf(user).needsSelf && (/^[A-Z]/.test(name) || !isDocument(user));
}

/**
 * Chooses the likeliest of the symbols with a mention's name. `isNear` tells which files the user depends on.
 */
export function likeliest(
  name: UnresolvedName,
  user: CorpusFile,
  namesakes: readonly Definition[],
  isNear: (file: FileId) => boolean,
): Definition[] {
  const isMemberOnly = name.isMember && linkerOf(user).needsSelf;
  const possible = namesakes.filter(
    ({ file, isOwned }) => canMention(user, file) && (isOwned || !isMemberOnly),
  );
  const owned = possible.filter(({ owner }) => owner === name.qualifier);
  if (owned.length > 0) return owned;
  const near = possible.filter(({ id }) => isNear(id));
  if (near.length > 0 || !name.isDistinctive) return near;
  // A bare name can be a member only inside its own type, where it would have been resolved.
  const free = name.isMember ? [] : possible.filter(({ isOwned }) => !isOwned);
  return free.length > 0 ? free : possible;
}
