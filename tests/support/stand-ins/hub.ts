import { createHash } from "node:crypto";
import { type Answer, standIn } from "./server.js";

export const digest = (algorithm: string, text: string) => createHash(algorithm).update(text).digest("hex");
export const blobId = (text: string) => digest("sha1", `blob ${Buffer.byteLength(text)}\0${text}`);

export interface HubOptions {
  /** Like a plain web server: no commit, hash or error code in any reply. */
  bare?: boolean;
  /** Like a mirror that keeps only the newest commit, under the name `main`. */
  mainOnly?: boolean;
  token?: string;
}

/** `GET /{model}/resolve/{revision}/{file}`. Weights are redirected to `storage`, which is another origin. */
export async function hubStandIn(model: string, files: Record<string, string>, options: HubOptions = {}) {
  const commits = new Map<string, Record<string, string>>();
  const blobs = new Map<string, string>();
  let main = "";
  /** Moves `main` to a new commit. */
  const publish = (next: typeof files, commit = digest("sha1", JSON.stringify(next))) => {
    commits.set(commit, next);
    main = commit;
    return commit;
  };
  // Its ETag looks like a hash of the file, but is none.
  const storage = await standIn(({ path }) => ({
    body: blobs.get(path.slice(1)),
    headers: { etag: `"${digest("sha256", path)}"` },
  }));

  const hub = await standIn(({ path, headers }): Answer => {
    const told = (said: Record<string, string>) => (options.bare ? {} : said);
    const missing = (code: string, more = {}) => ({
      status: 404,
      headers: told({ "x-error-code": code, ...more }),
    });
    if (options.token && headers.authorization !== `Bearer ${options.token}`) return { status: 401 };
    const [, name, revision, file] = /^\/(.+?)\/resolve\/([^/]+)\/(.+)$/.exec(path) ?? [];
    if (name !== model) return missing("RepoNotFound");
    const commit = revision === "main" ? main : revision;
    if (!commits.has(commit) || (options.mainOnly && revision !== "main")) return missing("RevisionNotFound");
    const body = commits.get(commit)?.[file];
    const at = { "x-repo-commit": commit };
    if (body === undefined) return missing("EntryNotFound", at);
    if (!/\.(onnx|safetensors)$/.test(file))
      return { body, headers: told({ ...at, etag: `"${blobId(body)}"` }) };
    const hash = digest("sha256", body);
    blobs.set(hash, body);
    const linked = { ...at, "x-linked-etag": `"${hash}"`, "x-linked-size": String(Buffer.byteLength(body)) };
    return { status: 302, headers: { location: `${storage.url}/${hash}`, ...told(linked) } };
  });
  return { ...hub, storage, publish, commit: publish(files) };
}
