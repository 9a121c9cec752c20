import type { Hashed, PathVerdict, Skip } from "../core/files.js";
import { sha256 } from "../core/sha256.js";
import { declaredLanguageOf } from "../text/declared-language.js";
import { detectEncoding } from "../text/decode.js";
import { LFS_POINTER, lfsObjectOf } from "../text/lfs-pointer.js";
import { findSavedPack, SAVED_PACK } from "../text/saved-pack.js";
import { MAX_FILE_BYTES } from "./file-bytes.js";
import type { Rules } from "./ignore/rules.js";
import type { FileTimes } from "./stamps.js";

export interface Content {
  /** SHA-256 of the bytes. */
  hash: string;
  size: number;
  /** Null when it is binary, or too large to read. */
  encoding: string | null;
  /** Why a file that is text is not used. Its encoding is then null. */
  skipReason?: string;
  /** What its first line says that it is, as a shebang does. */
  declaredLanguage?: string;
}

/** A commit's records have no times. */
export interface FileRecord extends Omit<Content, "hash">, Hashed, Partial<FileTimes> {
  path: string;
  /** For a link in the working tree, the path of the file that it leads to. */
  target?: string;
  /** Set for an editor's text. */
  isUnsaved?: boolean;
  /** What the settings or `.gitattributes` say that it is. */
  statedLanguage?: string;
}

/** The files that the rules allow, in the working tree or in a commit, at one moment. */
export interface FileSet {
  root: string;
  rules: Rules;
  /** Absent for the working tree. */
  commit?: string;
  /** Sorted by path. Binary and oversized files are here too, since they can change. */
  records: readonly FileRecord[];
  /** Names these records in every process, where they have such a name. */
  storedId?: string;
  /** What has no record, or one without text. */
  skipped: readonly Skip[];
  /** The bytes that the record describes, or a `FileChangedError`. */
  read(record: FileRecord): Promise<Buffer>;
  /** The same for an estimate, which can do with the file's bytes as they are by now. */
  readUnchecked?(record: FileRecord): Promise<Buffer>;
  /** What the rules say of a file or folder that is not in `skipped`, nor below anything there. */
  explain(path: string): Promise<PathVerdict>;
}

/** A file is no longer what it was when the request began. The request starts over. */
export class FileChangedError extends Error {
  constructor(
    readonly path: string,
    options?: ErrorOptions,
  ) {
    super(`${path} changed while it was being read.`, options);
  }
}

export function describeContent(bytes: Buffer): Content {
  const encoding = detectEncoding(bytes) ?? null;
  const content = { hash: sha256(bytes), size: bytes.length, encoding };
  const skipReason = encoding === null ? undefined : whyUnused(bytes, encoding);
  if (skipReason) return { ...content, encoding: null, skipReason };
  return contentOf({ ...content, declaredLanguage: declaredLanguageOf(bytes) });
}

/** Only the fields that the bytes decide, and of those only the ones that are set. */
export function contentOf({ hash, size, encoding, skipReason, declaredLanguage }: Content): Content {
  const content: Content = { hash, size, encoding };
  if (skipReason) content.skipReason = skipReason;
  if (declaredLanguage) content.declaredLanguage = declaredLanguage;
  return content;
}

function whyUnused(bytes: Buffer, encoding: string): string | undefined {
  if (lfsObjectOf(bytes)) return LFS_POINTER;
  return findSavedPack(bytes, encoding) ? SAVED_PACK : undefined;
}

/** Such a file is never read, so only a change of size shows. */
export function oversizedContent(size: number): Content {
  return { hash: sha256(`\0oversized ${size}`), size, encoding: null };
}

export function skipsAmong(records: readonly FileRecord[]): Skip[] {
  return records
    .filter((record) => record.encoding === null)
    .map(({ path, size, skipReason }) => ({
      path,
      reason: skipReason ?? (size > MAX_FILE_BYTES ? "too large (over 10 MB)" : "binary"),
    }));
}
