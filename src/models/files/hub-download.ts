import { open } from "node:fs/promises";
import type { Run } from "../../core/run.js";
import { malformed } from "../../remote/failures.js";
import { formatNumber } from "../../text/wording.js";
import { hashFile } from "./file-hash.js";
import type { Fingerprint } from "./hub-pins.js";
import type { HubReply } from "./hub-request.js";

export interface Download {
  file: string;
  /** What a pin or an earlier download says. It overrules what the hub says. */
  known: Fingerprint | undefined;
  /** The next step to suggest when the file fails its checks. */
  hint?: string;
}

/** Writes a reply's body to `path`, and throws unless it is whole and has the expected hash. */
export async function download(
  reply: HubReply,
  path: string,
  { file, known, hint }: Download,
  run: Run,
): Promise<Fingerprint> {
  const wrong = (how: string): Error => malformed(reply.endpoint, `${file} ${how}`, hint);
  const total = known?.size ?? announcedSize(reply);
  const expected = known?.hash ?? announcedHash(reply);
  // With no hash to check, a network's sign-in page would be kept as the file.
  if (!expected && reply.headers["content-type"]?.startsWith("text/html")) throw wrong("came as a web page");

  let size = 0;
  const handle = await open(path, "wx", 0o600);
  try {
    run.progress("downloading", 0, total ?? 0);
    for await (const chunk of reply.body) {
      size += chunk.length;
      if (size > (total ?? size)) break;
      await handle.writeFile(chunk);
      run.progress("downloading", size, total ?? size);
    }
    // After a power cut the file could otherwise have its full size without its contents.
    await handle.datasync();
  } finally {
    await handle.close();
  }
  if (total !== undefined && size !== total) throw wrong(`is not ${formatNumber(total)} bytes long`);

  // Git's hash starts with the size, which a hub need not announce, so hashing comes last.
  const hash = await hashFile(path, { size, hash: expected }, run);
  if (expected && hash !== expected) throw wrong("does not have the expected hash");
  return { size, hash };
}

function announcedSize({ said, headers }: HubReply): number | undefined {
  const size = said("x-linked-size") ?? headers["content-length"];
  return size && /^\d+$/.test(size) ? Number(size) : undefined;
}

function announcedHash({ said, headers }: HubReply): string | undefined {
  // The ETag of a storage server or a plain web server can look like a hash of the file without being one.
  const tag = said("x-linked-etag") ?? (headers["x-repo-commit"] && headers.etag);
  return tag?.match(/^(?:W\/)?"?([\da-f]{40}|[\da-f]{64})"?$/)?.[1];
}
