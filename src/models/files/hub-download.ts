import { open } from "node:fs/promises";
import type { Run } from "../../core/run.js";
import { malformed } from "../../remote/failures.js";
import { formatNumber } from "../../text/wording.js";
import { type Fingerprint, hashFile } from "./fingerprint.js";
import type { HubReply } from "./hub-request.js";

export interface Download {
  file: string;
  /** The fingerprint from a pin or an earlier download. It takes precedence over the hub's headers. */
  known: Fingerprint | undefined;
  /** The next step to suggest when the file fails its checks. */
  hint?: string;
}

/** Writes a reply's body to `path`, and throws unless the file has the expected size and hash. */
export async function download(
  reply: HubReply,
  path: string,
  { file, known, hint }: Download,
  run: Run,
): Promise<Fingerprint> {
  const badFile = (how: string): Error => malformed(reply.endpoint, `${file} ${how}`, hint);
  const total = known?.size ?? announcedSize(reply);
  const expected = known?.hash ?? announcedHash(reply);
  // Without a hash to check, a captive portal's sign-in page would be stored as the file.
  if (!expected && reply.headers["content-type"]?.startsWith("text/html"))
    throw badFile("came as a web page");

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
  if (total !== undefined && size !== total) throw badFile(`is not ${formatNumber(total)} bytes long`);

  // A git blob id covers the size, which a hub need not announce, so the file is hashed after it is written.
  const hash = await hashFile(path, { size, hash: expected }, run);
  if (expected && hash !== expected) throw badFile("does not have the expected hash");
  return { size, hash };
}

function announcedSize({ hubHeader, headers }: HubReply): number | undefined {
  const size = hubHeader("x-linked-size") ?? headers["content-length"];
  return size && /^\d+$/.test(size) ? Number(size) : undefined;
}

function announcedHash({ hubHeader, headers }: HubReply): string | undefined {
  // The ETag of a storage server or a plain web server can look like a hash of the file without being one.
  const tag = hubHeader("x-linked-etag") ?? (headers["x-repo-commit"] && headers.etag);
  return tag?.match(/^(?:W\/)?"?([\da-f]{40}|[\da-f]{64})"?$/)?.[1];
}
