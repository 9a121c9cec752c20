import type { Change } from "../core/activity.js";
import { getOrCreate, required, sum } from "../core/collections.js";
import { RepobriefError } from "../core/errors.js";
import type { Skip } from "../core/files.js";
import { findPath } from "../core/lists.js";
import { byPath } from "../core/paths.js";
import { sha256 } from "../core/sha256.js";
import { codeVersion } from "../indexer/code-versions.js";
import type { Source } from "../indexer/source.js";
import type { SecretFinding } from "../secrets/guard.js";
import { redactSecrets } from "../secrets/secrets.js";
import { sendAll } from "./bulk.js";
import type { Checkout } from "./checkout.js";
import type { Cluster } from "./cluster.js";
import { differenceFrom } from "./difference.js";
import { refresh } from "./documents.js";
import type { Head } from "./heads.js";
import { prepareLayout } from "./layout.js";
import { type Entry, MAX_CHANGES, PageWriter } from "./pages.js";
import { nextProbe } from "./probe.js";
import { deleteStaleDocuments, publish, readPushed } from "./publish.js";
import { StoredVectors } from "./stored-vectors.js";
import { ancestorsOf, checkSuccession } from "./succession.js";
import { Upload, type UploadContext } from "./upload.js";

/** A commit, and what is needed to send it. */
export interface PushRequest extends Pick<UploadContext, "files" | "pool" | "model"> {
  about: Pick<Head, "name" | "commit" | "committedAt" | "pushedAt" | "origin" | "folder">;
  /** The commit's files, sorted by path. */
  sources: readonly Source[];
  history: readonly Change[];
  checkout: Checkout;
  /** Whether to send every file, and replace whatever the cluster has. */
  force: boolean;
  /** Sees the texts that are about to be embedded, and may throw to stop the push. */
  approve(texts: AsyncIterable<readonly string[]>): Promise<void>;
}

export interface Pushed {
  repo: string;
  commit: string;
  /** The commit that the push replaced. */
  previous?: string;
  /** False if the team index had this commit already. */
  isNew: boolean;
  files: number;
  added: number;
  modified: number;
  deleted: number;
  /** The number of chunks that were sent. */
  chunks: number;
  sentBytes: number;
  /** The secrets that were redacted from the files that were sent. */
  secrets: SecretFinding[];
  skipped: Skip[];
}

/**
 * Uploads the changed files as new documents. Searches ignore those until one atomic write of the head names them all.
 */
export async function push(cluster: Cluster, request: PushRequest): Promise<Pushed> {
  const { about, checkout, sources, files, model, force } = request;
  const layout = await prepareLayout(cluster);
  const earlier = await readPushed(cluster, about.name, { withoutEntries: force });
  const last = earlier?.head.isRemoved ? undefined : earlier?.head;
  const predecessor = force ? undefined : last;
  if (predecessor) await checkSuccession(checkout, predecessor, about);
  const probe = nextProbe(predecessor, model);
  const [before, generation] = [earlier?.entries ?? [], (earlier?.head.generation ?? 0) + 1];
  const stored = new StoredVectors(cluster, about.name, before, model?.id);
  const context = {
    ...request,
    cluster,
    layout,
    repo: about.name,
    generation,
    stored,
    makerOf: makerHasher(),
  };
  const { added, modified, deleted } = await differenceFrom(before, sources, context, cluster.run);
  const changed = [...added, ...modified].map((path) => required(findPath(sources, path), path));
  const upload = new Upload(context);
  await request.approve(upload.textsToEmbed(changed));
  await upload.send(changed);

  const gone = new Set([...modified, ...deleted]);
  const entries = [...before.filter(({ path }) => !gone.has(path)), ...upload.entries].sort(byPath);
  const pages = new PageWriter(
    about.name,
    generation,
    predecessor ? [...predecessor.entries, ...predecessor.history] : [],
  );
  const head: Head = {
    ...about,
    generation,
    isRemoved: false,
    files: entries.length,
    bytes: sum(entries, ({ size }) => size),
    embedder: model?.name ?? (entries.some((entry) => entry.model) ? last?.embedder : undefined),
    probe,
    ancestors: await ancestorsOf(checkout, predecessor, about),
    entries: pages.entries(entries),
    history: pages.history(sharedHistory(request.history, entries)),
  };
  const isSame = last?.commit === head.commit && last.origin === head.origin && last.folder === head.folder;
  let isNew = !isSame || gone.size + upload.entries.length + pages.actions.length > 0;
  if (isNew) {
    if ((await sendAll(cluster, pages.actions)).length > 0)
      throw new RepobriefError(
        "team_failed",
        "The list of files is too large for the cluster.",
        "Raise its http.max_content_length.",
      );
    await refresh(cluster);
    isNew = await publish(cluster, earlier, { head, entries });
  } else if (earlier) await deleteStaleDocuments(cluster, earlier);
  return {
    repo: head.name,
    commit: head.commit,
    ...(last && { previous: last.commit }),
    isNew,
    files: head.files,
    ...{ added: added.length, modified: modified.length, deleted: deleted.length },
    chunks: upload.chunks,
    sentBytes: upload.bytes + sum(pages.actions, ({ lines }) => lines.length),
    secrets: upload.secrets.sort((a, b) => byPath(a, b) || a.line - b.line),
    skipped: [...files.skipped, ...upload.skipped].sort(byPath),
  };
}

/** Returns a function that hashes the versions of the code that turns a file into its document. */
function makerHasher(): UploadContext["makerOf"] {
  const known = new Map<string, string>();
  const shared = ` ${codeVersion("terms")}${codeVersion("secrets")}`;
  return ({ key, record }) => {
    const versions = key.slice(record.hash.length);
    return getOrCreate(known, versions, () => sha256(versions + shared).slice(0, 8));
  };
}

/** The latest commits, without secrets and without the paths of files that are not pushed. */
function sharedHistory(changes: readonly Change[], entries: readonly Entry[]): Change[] {
  return changes
    .map((change) => ({ ...change, paths: change.paths.filter((path) => findPath(entries, path)) }))
    .filter(({ paths }) => paths.length > 0)
    .slice(0, MAX_CHANGES)
    .map(({ id, time, author, subject, body, paths }) => ({
      id,
      time,
      author: redactSecrets(author),
      subject: redactSecrets(subject),
      body: redactSecrets(body),
      paths,
    }));
}
