export const LFS_POINTER = "Git LFS pointer";
const MAX_POINTER_BYTES = 1024;
const POINTER =
  /^version https:\/\/(?:git-lfs|hawser)\.github\.com\/spec\/v1\r?\n(?:ext-.*\r?\n)*oid sha256:([\da-f]{64})\r?\nsize \d+\s*$/;

/** If the bytes are a Git LFS pointer, the SHA-256 of the file that it stands for. */
export function lfsObjectOf(bytes: Buffer): string | undefined {
  return bytes.length > MAX_POINTER_BYTES ? undefined : POINTER.exec(bytes.toString("latin1"))?.[1];
}
