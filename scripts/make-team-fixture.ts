// Records what a push writes to a new team index, so that later releases are tested on today's format.
// Run it once for each format, after a build, with OPENSEARCH_INSTALL set.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { ContextService } from "../src/index.js";
import { FORMAT } from "../src/team/layout.js";
import {
  EMBEDDER,
  embeddingsOf,
  FILES,
  INDEX,
  MESSAGE,
  REMOTE,
  type Write,
} from "../tests/integration/team/fixtures/project.js";
import { startCluster } from "./opensearch/cluster.js";

const fixture = fileURLToPath(
  new URL(`../tests/integration/team/fixtures/format-${FORMAT}.jsonl`, import.meta.url),
);
if (existsSync(fixture)) {
  console.error(`${fixture} exists. It stands for indexes that are in use, so it is never made again.`);
  process.exit(1);
}

const cluster = await startCluster({ plugin: "" });
const folder = mkdtempSync(join(tmpdir(), "team-fixture-"));
try {
  if (cluster.hasKnn) throw new Error("Use an OpenSearch without k-NN, so that the fixture loads into any.");
  const writes = await recordPush(cluster.urls[0] as string);
  writeFileSync(fixture, writes.map((write) => `${JSON.stringify(write)}\n`).join(""), { flag: "wx" });
} finally {
  await cluster.stop();
  rmSync(folder, { recursive: true, force: true });
}

async function recordPush(node: string): Promise<Write[]> {
  const writes: Write[] = [];
  const server = recorder(node, writes);
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  for (const name of Object.keys(process.env)) if (name.startsWith("REPOBRIEF_")) delete process.env[name];
  Object.assign(process.env, {
    REPOBRIEF_EMBEDDER: EMBEDDER,
    REPOBRIEF_EMBEDDER_URL: url,
    REPOBRIEF_TEAM_SHARDS: "1",
  });
  const service = new ContextService({
    roots: [folder],
    home: join(folder, "home"),
    settingsFile: join(folder, "settings.yaml"),
    team: { url, index: INDEX },
  });
  try {
    const { warnings } = await service.pushToTeam(commitProject(), {});
    if (warnings.length > 0) throw new Error(warnings.join("\n"));
    return writes;
  } finally {
    await service.close();
    server.close().closeAllConnections();
  }
}

/**
 * A proxy that records writes, and also plays the embedder. The indexes keep no `_source`, so their documents can be
 * captured only on the way in.
 */
function recorder(node: string, writes: Write[]): Server {
  return createServer(async (request, response) => {
    const [{ method = "", url: path = "" }, body] = [request, await text(request)];
    if (path === "/v1/embeddings") return response.end(JSON.stringify(embeddingsOf(JSON.parse(body).input)));
    const type = request.headers["content-type"] ?? "";
    const reply = await fetch(node + path, {
      method,
      headers: { "content-type": type },
      body: body || undefined,
    });
    if (reply.ok && (method === "PUT" || path.includes("/_bulk"))) writes.push({ method, path, type, body });
    return response.writeHead(reply.status).end(await reply.text());
  });
}

function commitProject(): string {
  const cwd = join(folder, "shop");
  for (const [path, content] of Object.entries(FILES)) {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), content);
  }
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1" };
  const author = ["-c", "user.name=Kim", "-c", "user.email=kim@example.com"];
  const git = (...args: string[]): Buffer =>
    execFileSync("git", [...author, ...args], { cwd, env, stdio: "pipe" });
  git("init");
  git("remote", "add", "origin", REMOTE);
  // The history ignores a repository's first commit, so that commit is empty.
  git("commit", "--allow-empty", "-m", "Start");
  git("add", ".");
  git("commit", "-m", MESSAGE);
  return cwd;
}
