import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { createServer as createSecureServer } from "node:https";
import { text } from "node:stream/consumers";
import { inject, onTestFinished, vi } from "vitest";
import { useEnvironment } from "../../semantic/helpers.js";
import { newService, repository } from "../../support/workspace.js";

export const { url: NODE, hasKnn } = inject("opensearch");

export async function ask(path, method = "GET", body?) {
  const response = await fetch(NODE + path, {
    method,
    body: JSON.stringify(body),
    headers: { "content-type": "application/json" },
  });
  return response.json();
}

/** Gives the test a team index of its own, unless it has one. */
export function useTeam(variables = {}) {
  const index = process.env.REPOBRIEF_TEAM_INDEX ?? `test-${randomUUID()}`;
  if (!process.env.REPOBRIEF_TEAM_INDEX) {
    useEnvironment({ REPOBRIEF_TEAM_URL: NODE, REPOBRIEF_TEAM_INDEX: index, REPOBRIEF_TEAM_SHARDS: "2" });
    onTestFinished(async () => void (await ask(`/${index}-*`, "DELETE")));
  }
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  return index;
}

/** One that has no workspace, and so can only give what the cluster has. */
export const outsider = (options = {}) => newService({ roots: [], ...options });

export async function pushed(repo, files, service = newService()) {
  const workspace = repository().commit(files);
  await service.pushToTeam(workspace.root, { repo });
  return workspace;
}

/** By path, all that the team index has of a repository. */
export async function storedFiles(repo, service = outsider()) {
  const { selectedFiles } = await service.generateContext("", {
    files: [`${repo}:`],
    maxTokens: "none",
    tokenizer: "estimate",
  });
  return Object.fromEntries(selectedFiles.map(({ path, content }) => [path, content]));
}

/** How many documents of files the cluster holds, whether or not a head names them. */
export async function documentCount(repo) {
  const index = `${process.env.REPOBRIEF_TEAM_INDEX}-files`;
  await ask(`/${index}/_refresh`, "POST");
  const query = { bool: { filter: [{ term: { repo } }, { exists: { field: "role" } }] } };
  return (await ask(`/${index}/_count`, "POST", { query })).count;
}

export const idsOf = ({ results }) => [...new Set(results.map(({ repo, path }) => `${repo} ${path}`))];

/**
 * Stands between a client and the real node. `meddle` gets each request and a function that passes it on, and gives the
 * reply, or nothing to cut the connection.
 */
export async function between(meddle = (_request, pass) => pass(), tls?) {
  const seen = [];
  const answer = async (incoming, outgoing) => {
    const request = {
      method: incoming.method,
      path: incoming.url,
      headers: incoming.headers,
      body: await text(incoming),
    };
    seen.push(request);
    const pass = async (body = request.body) => {
      const headers = { "content-type": request.headers["content-type"] };
      const response = await fetch(NODE + request.path, {
        method: request.method,
        headers,
        body: body || undefined,
      });
      return { status: response.status, json: await response.json() };
    };
    const reply = await meddle(request, pass);
    if (reply)
      outgoing
        .writeHead(reply.status, { "content-type": "application/json" })
        .end(JSON.stringify(reply.json));
    else outgoing.destroy();
  };
  const server = (tls ? createSecureServer(tls, answer) : createServer(answer)).listen(0, "127.0.0.1");
  await once(server, "listening");
  const stop = () => {
    server.close();
    server.closeAllConnections();
  };
  onTestFinished(stop);
  const url = `${tls ? "https" : "http"}://127.0.0.1:${server.address().port}`;
  return { url, seen, stop, service: (options = {}) => newService({ team: { url }, ...options }) };
}

export const isBulk = ({ path }) => path.includes("/_bulk");
export const isSwap = ({ path }) => path.includes("/_doc/");

/** Holds the first request that `test` accepts until `release` is called. */
export function holding(test) {
  let [arrive, release, isSpent] = [undefined, undefined, false];
  const arrived = new Promise((resolve) => {
    arrive = resolve;
  });
  const released = new Promise((resolve) => {
    release = resolve;
  });
  const meddle = async (request, pass) => {
    if (!isSpent && test(request)) {
      isSpent = true;
      arrive();
      await released;
    }
    return pass();
  };
  return { arrived, release, meddle };
}

/** Files that all change with the edition, so that a mix of two shows. */
export function edition(number, count = 4) {
  const file = (at) => [
    `src/entry${at}.ts`,
    `export function ledgerEntry${at}() {\n  return "edition ${number}";\n}\n`,
  ];
  return Object.fromEntries(Array.from({ length: count }, (_, at) => file(at)));
}
