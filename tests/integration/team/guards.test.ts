import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { packageFile } from "../../../src/core/package-files.js";
import { pathsOf, SITE, useEnvironment, useRemote } from "../../semantic/helpers.js";
import { inLastRow, useHubModel } from "../../semantic/hub-model.js";
import { withVectors } from "../../support/stand-ins/embedders.js";
import { rerankStandIn } from "../../support/stand-ins/rerank.js";
import { newService, repository, tempFolder, workspaceAt } from "../../support/workspace.js";
import { TOKENS } from "../../text/fake-secrets.js";
import { ask, between, edition, outsider, pushed, storedFiles, useTeam } from "./helpers.js";

const push = (workspace, request = {}) =>
  newService().pushToTeam(workspace.root, { repo: "shop", ...request });
const refused = (reply, cause) =>
  expect(reply).rejects.toMatchObject({
    code: "push_conflict",
    message: expect.stringContaining(cause),
    hint: expect.stringContaining("--force"),
  });

function shallowClone({ root }) {
  const clone = workspaceAt(tempFolder());
  clone.git("clone", "-q", "--depth=1", `file://${root}`, ".");
  return clone;
}

describe("a push needs --force", () => {
  test("to go back, also from a shallow clone that has never seen the later commit", async () => {
    useTeam();
    const repo = repository().commit(edition(1));
    const old = shallowClone(repo);
    await push(repo.commit(edition(2)));
    await refused(push(repo, { ref: "HEAD~1" }), "a later commit");
    await refused(push(old), "a later commit");
    expect(await storedFiles("shop")).toEqual(edition(2));
    await push(old, { force: true });
    expect(await storedFiles("shop")).toEqual(edition(1));
  });

  test("to replace another branch or another folder", async () => {
    useTeam();
    const repo = repository().commit(edition(1));
    await push(repo.commit(edition(2)));
    await refused(push({ root: repo.at("src") }), "another folder");
    repo.git("switch", "-q", "-c", "side", "HEAD~1");
    await refused(push(repo.commit(edition(3))), "not an ancestor");
    expect(await storedFiles("shop")).toEqual(edition(2));
  });

  test("to replace another host's repository, but not for one that has moved there", async () => {
    useTeam();
    const [ours, theirs] = [repository().commit(edition(1)), repository().commit(edition(2))];
    ours.git("remote", "add", "origin", "git@one.test:acme/shop.git");
    theirs.git("remote", "add", "origin", "git@two.test:acme/shop.git");
    await push(ours, { repo: undefined });
    await refused(push(theirs, { repo: undefined }), "another remote");
    ours.git("remote", "set-url", "origin", "git@three.test:acme/shop.git");
    await push(ours.commit(edition(3)), { repo: undefined });
    expect(await storedFiles("acme/shop")).toEqual(edition(3));
  });

  test("once another model has the embedder's name, and until then searches go by words", async () => {
    useTeam();
    const embedder = await useRemote();
    const repo = await pushed("shop", SITE);
    const search = () => outsider().search("", { query: "invoice", retrievers: ["semantic"] });
    embedder.always(withVectors((vector) => vector.toReversed()));
    expect((await search()).warnings[0]).toContain("not the one that made the vectors of shop");
    await expect(push(repo.commit(edition(1)))).rejects.toThrow("not the one that made the vectors of shop");
    await push(repo, { force: true });
    expect(pathsOf(await search())[0]).toBe("src/pay/invoice.ts");
  });
});

test.each([
  [2, "0-3", "0-1"],
  [3, "0-2", "0-2"],
])("a cluster that balances %d zones takes the indexes", async (zones, repos, files) => {
  const index = useTeam();
  // The rule and the words are those of OpenSearch's AwarenessReplicaBalance.
  const reason = `Validation Failed: 1: expected max cap on auto expand to be a multiple of total awareness attributes [${zones}];`;
  const proxy = await between((request, pass) => {
    const cap = /"auto_expand_replicas":"0-(\d+)"/.exec(request.body)?.[1];
    const isUneven = cap !== undefined && (Number(cap) + 1) % zones !== 0;
    return isUneven
      ? { status: 400, json: { error: { type: "illegal_argument_exception", reason } } }
      : pass();
  });
  await pushed("shop", edition(1), proxy.service());
  const settings = await ask(`/${index}-*/_settings`);
  const rangeOf = (name) => settings[`${index}-${name}-v1`].settings.index.auto_expand_replicas;
  expect([rangeOf("repos"), rangeOf("files")]).toEqual([repos, files]);
});

/** The part of the security plugin's action groups that bears on these calls. */
const GROUPS = {
  cluster_composite_ops_ro: ["indices:data/read/mget", "indices:data/read/msearch"],
  cluster_composite_ops: ["indices:data/write/bulk", "indices:data/read/mget", "indices:data/read/msearch"],
  read: ["indices:data/read*"],
  write: ["indices:data/write*", "indices:admin/mapping/put"],
  create_index: ["indices:admin/create", "indices:admin/mapping/put"],
  manage_aliases: ["indices:admin/aliases*"],
};
/** The actions of each call: those that the plugin checks for the cluster, and those for the index. */
const ACTIONS: [RegExp, string[], string[]][] = [
  [/^GET .*\/_mapping/, [], ["indices:admin/mappings/get"]],
  [/^PUT .*\/_mapping/, [], ["indices:admin/mapping/put"]],
  [/\/_search/, [], ["indices:data/read/search"]],
  [/\/_msearch/, ["indices:data/read/msearch"], ["indices:data/read/search"]],
  [/\/_mget/, ["indices:data/read/mget"], ["indices:data/read/mget[shard]"]],
  [
    /\/_bulk|\/_doc\//,
    ["indices:data/write/bulk"],
    ["indices:data/write/bulk[s]", "indices:data/write/index", "indices:data/write/delete"],
  ],
  [/\/_refresh/, [], ["indices:admin/refresh", "indices:admin/refresh[s]"]],
  [/^PUT \/[^/]+$/, [], ["indices:admin/create", "indices:admin/aliases"]],
];

function withRole(name: string) {
  const roles = /```yaml\n(repobrief_reader:.*?)```/s.exec(
    readFileSync(packageFile("docs/team.md"), "utf8"),
  )[1];
  const { cluster_permissions, index_permissions } = parse(roles)[name];
  const lacking = (granted, needed) => {
    const patterns = granted.flatMap((each) => GROUPS[each] ?? each);
    return needed.filter(
      (action) =>
        !patterns.some((each) =>
          each.endsWith("*") ? action.startsWith(each.slice(0, -1)) : action === each,
        ),
    );
  };
  return between(({ method, path }, pass) => {
    const [, ofCluster = ["unknown"], ofIndex = []] =
      ACTIONS.find(([call]) => call.test(`${method} ${path}`)) ?? [];
    const missing = [
      ...lacking(cluster_permissions, ofCluster),
      ...lacking(index_permissions[0].allowed_actions, ofIndex),
    ];
    const error = { type: "security_exception", reason: `no permissions for [${missing.join(", ")}]` };
    return missing.length > 0 ? { status: 403, json: { error } } : pass();
  });
}

test("the roles in the docs allow every call of a pusher and of a reader, and a reader no push", async () => {
  useTeam();
  const [pusher, reader] = [
    (await withRole("repobrief_pusher")).service(),
    (await withRole("repobrief_reader")).service(),
  ];
  const repo = await pushed("shop", edition(1), pusher);
  expect((await pusher.pushToTeam(repo.commit(edition(2)).root, { repo: "shop" })).warnings).toEqual([]);
  expect((await reader.getTeam(repo.root)).repos).toHaveLength(1);
  expect((await reader.generateContext(repo.root, { team: true, task: "ledger entry" })).text).toContain(
    "edition 2",
  );
  await expect(reader.pushToTeam(repo.commit(edition(3)).root, { repo: "shop" })).rejects.toThrow(
    "no permissions for [indices:data/write/bulk",
  );
  expect((await pusher.removeFromTeam({ repo: "shop" })).warnings).toEqual([]);
});

test("a key in a query does not reach the cluster", async () => {
  useTeam();
  await pushed("shop", edition(1));
  const bodiesFor = async (token) => {
    const proxy = await between();
    await proxy.service({ roots: [] }).search("", { query: `ledger entry ${token}` });
    return proxy.seen.map(({ body }) => body).sort();
  };
  const [, token] = TOKENS[4];
  expect(await bodiesFor(token)).toEqual(await bodiesFor(`${token.slice(0, -2)}Zq`));
});

test("a team search keeps the workspace's files from a reranker that `index` has not allowed them", async () => {
  useTeam();
  const reranker = await rerankStandIn();
  useEnvironment({ REPOBRIEF_RERANKER: "http:ranker", REPOBRIEF_RERANKER_URL: reranker.url });
  const [repo, service] = [
    await pushed("shop", { ...edition(1), "pub/a.ts": "export const a = 1;\n" }),
    newService(),
  ];
  const search = () => service.search(repo.root, { query: "ledger entry", team: true, rerank: true });
  await service.index(repo.root, { files: ["pub"] });
  expect((await search()).warnings).toEqual([expect.stringContaining("outside the paths")]);
  expect(reranker.received).toEqual([]);
  await service.index(repo.root, { files: ["src"] });
  expect((await search()).warnings).toEqual([]);
  expect(reranker.received).toHaveLength(1);
});

test("a server without a workspace answers rightly from a damaged model", async () => {
  const { home, flip } = await useHubModel();
  useTeam();
  await pushed("shop", SITE, newService({ home }));
  const search = async () =>
    (await outsider({ home }).search("", { query: "invoice", explain: true })).results;
  const right = await search();
  flip("model.safetensors", inLastRow);
  expect(await search()).toEqual(right);
});
