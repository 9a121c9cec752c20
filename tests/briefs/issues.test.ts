import { expect, test, vi } from "vitest";
import { run } from "../cli/helpers.js";
import { github } from "../support/stand-ins/github.js";
import { standIn } from "../support/stand-ins/server.js";
import { folder, newService } from "../support/workspace.js";
import { shop } from "./shop.js";

const issue = (number, title = `Matter number${number}`, more = {}) => ({
  number,
  title,
  body: null,
  state: "open",
  labels: [],
  html_url: `https://github.com/shop/web/issues/${number}`,
  updated_at: new Date(Date.UTC(2026, 0, 1, number)).toISOString().replace(".000", ""),
  ...more,
});
const many = (count) => Array.from({ length: count }, (_, at) => issue(at + 1));

async function tracked(issues, options = {}) {
  const [repo, server, service] = [shop(), await github(issues), newService(options)];
  repo.git("remote", "add", "origin", "git@github.com:fork/web.git");
  repo.git("remote", "add", "upstream", "https://github.com/shop/web");
  const sync = (request = {}) => service.manageIssues(repo.root, { action: "sync", ...request });
  const found = async (query) =>
    (await service.search(repo.root, { query })).issues.map(({ number }) => number);
  return { repo, server, service, sync, found };
}

test("a sync follows the pages, leaves out pull requests, and then costs one unchanged request", async () => {
  const issues = [
    ...many(230),
    issue(231, "Uploads are never retried", { state: "closed" }),
    issue(232, "Retry uploads", { pull_request: {} }),
  ];
  const { server, sync, found } = await tracked(issues);
  expect([await found("retry the upload"), server.received]).toEqual([[], []]);
  expect(await sync()).toMatchObject({ total: 231, received: 231, repository: "shop/web" });
  expect(server.received[2].headers).toMatchObject({
    authorization: "Bearer made-up-token",
    "x-github-api-version": "2022-11-28",
  });
  expect(await found("retry the upload")).toEqual([231]);
  await sync();
  await sync();
  expect(server.received.map(({ status }) => status)).toEqual([200, 200, 200, 200, 304]);

  issues[0] = issue(1, "Retrying an upload hangs", { updated_at: "2026-06-01T00:00:00Z" });
  issues.splice(230, 1);
  expect(await sync()).toMatchObject({ total: 231, received: 1 });
  expect(await sync({ full: true })).toMatchObject({ total: 230 });
  expect(await found("retry the upload")).toEqual([1]);
});

test("a short limit is waited for, and after a long one the sync goes on where it was", async () => {
  const { server, sync, service, repo } = await tracked(many(150));
  const spent = {
    "x-ratelimit-remaining": "0",
    "x-ratelimit-reset": `${Math.round(Date.now() / 1000) + 1800}`,
  };
  server.next(
    {
      status: 403,
      headers: { "retry-after": "0" },
      body: { message: "You have exceeded a secondary rate limit." },
    },
    undefined,
    { status: 403, headers: spent, body: { message: "API rate limit exceeded" } },
  );
  await expect(sync()).rejects.toMatchObject({
    code: "tracker_failed",
    hint: expect.stringMatching(/3[01] minutes.*are kept/),
  });
  expect(await service.manageIssues(repo.root)).toMatchObject({ total: 100, syncedAt: undefined });
  expect(await sync()).toMatchObject({ total: 150, received: 50 });
});

test("a refusal names the next step, opts nobody in, and the token goes to no other host", async () => {
  const { server, sync, service, repo } = await tracked(many(1));
  await expect(sync({ repository: "shop/gone" })).rejects.toMatchObject({
    hint: expect.stringContaining("GH_TOKEN"),
  });
  server.next({ status: 403, body: { message: "Resource not accessible by made-up-token" } });
  await expect(sync()).rejects.toThrow(/denied access.*by \*\*\*/);
  await expect(sync({ repository: "shop/.." })).rejects.toThrow("expected OWNER/NAME");
  expect((await service.manageIssues(repo.root)).repository).toBeUndefined();
  const other = await standIn(() => ({ body: [] }));
  server.next((_, proper) => ({ ...proper, headers: { link: `<${other.url}/more>; rel="next"` } }));
  await expect(sync()).rejects.toThrow("on another host");
  expect(other.received).toEqual([]);
});

test("a watching service syncs again after a quarter of an hour", async () => {
  const [issues, clock] = [many(1), { offset: 0, now: () => Date.now() + clock.offset }];
  const { service, repo, sync } = await tracked(issues, { clock });
  await sync();
  issues.push(issue(2));
  await service.watch(repo.root);
  clock.offset = 16 * 60 * 1000;
  await vi.waitFor(async () => expect((await service.manageIssues(repo.root)).total).toBe(2), 30_000);
});

test("an issue is fetched with its comments and its kin, and the synced copy stands in", async () => {
  const thread = [{ user: { login: "test" }, body: "Only with coupons." }];
  const { service, repo, sync, server } = await tracked([
    ...many(5),
    issue(6, "Uploads are never retried", { thread }),
    issue(7, "Upload retries are slow"),
  ]);
  await sync();
  for (const name of [6, "#6", "shop/web#6", "https://github.com/shop/web/issues/6#issuecomment-1"])
    expect((await service.buildIssue(repo.root, { issue: name })).text).toMatch(
      /#6 Uploads.*Only with coupons.*<related_issues>\n#7 .*function retryUpload/s,
    );
  server.always(401);
  expect((await service.buildIssue(repo.root, { issue: 6 })).metadata.warnings[0]).toContain(
    "as it was last synced",
  );
  await expect(service.buildIssue(repo.root, { issue: 99 })).rejects.toMatchObject({
    code: "tracker_failed",
  });
});

test("an import is searched, is the workspace's own, outlasts `clear`, and is all or nothing", async () => {
  const repo = shop();
  const list = [
    {
      number: 3,
      title: "Totals are \x1b[31mrounded",
      body: "The cart price is off.",
      state: "OPEN",
      labels: [{ name: "bug" }],
    },
    { number: 4, title: "計算が遅い" },
  ];
  expect((await run(repo, ["issues", "import"], { input: JSON.stringify(list) })).stdout).toBe(
    "Received 2. The workspace has 2 issues.\n",
  );
  expect(
    (await run(repo, ["issues", "import"], { input: '[{"number":5,"title":"ok"},{"number":6}]' })).stderr,
  ).toContain("Issue 2 of the list, title: expected text");
  await run(repo, ["clear", "--all"]);
  expect((await run(repo, ["search", "round the cart total"])).stdout).toContain(
    "Related issues:\n  #3 Totals are \\u001b[31mrounded (open, bug)\n",
  );
  const found = async (workspace, query) =>
    JSON.parse((await run(workspace, ["search", query, "--json"])).stdout).issues.map(({ number }) => number);
  expect([
    await found(repo, "計算"),
    await found(repo, "see #3"),
    await found(repo, 'NOT "title : (*'),
    await found(folder({ "a.ts": "" }), "cart total"),
  ]).toEqual([[4], [3], [], []]);
  expect((await run(repo, ["issue", "3"])).stdout).toContain("The cart price is off.");
  expect((await run(repo, ["issues", "clear"])).stdout).toBe("The workspace has 0 issues.\n");
  expect(await found(repo, "cart total")).toEqual([]);
});

test.each([
  ["at its usual path", "/api/v3", "does not serve github.com"],
  ["behind a proxy", "", "has the issues of git.corp.test, and not those of github.com"],
])("an Enterprise API %s is never taken for github.com", async (_name, base, refusal) => {
  await github(
    [issue(7, "An internal matter", { html_url: "https://git.corp.test/shop/web/issues/7" })],
    base,
  );
  const [repo, service] = [shop(), newService()];
  repo.git("remote", "add", "origin", "git@github.com:shop/web.git");
  for (const name of ["https://github.com/shop/web/issues/7", 7])
    await expect(service.buildIssue(repo.root, { issue: name })).rejects.toThrow(refusal);
  for (const repository of ["https://github.com/shop/web", undefined])
    await expect(service.manageIssues(repo.root, { action: "sync", repository })).rejects.toThrow(refusal);
  expect((await service.buildIssue(repo.root, { issue: "shop/web#7" })).text).toContain("An internal matter");
});

test("a repository that was synced from one API is not looked up in another", async () => {
  const { service, repo, sync } = await tracked(many(7));
  await sync();
  const other = await github([issue(7, "An internal matter")], "/api/v3");
  await expect(service.buildIssue(repo.root, { issue: 7 })).rejects.toThrow("does not serve github.com");
  await expect(sync()).rejects.toThrow("does not serve github.com");
  expect(other.received).toEqual([]);
});

test("a stored copy says how old it is, and does not stand for another host's issue", async () => {
  const clock = { time: Date.UTC(2026, 5, 1), now: () => clock.time };
  const { service, repo, sync, server } = await tracked(many(7), { clock });
  const build = (name) => service.buildIssue(repo.root, { issue: name });
  const imported = issue(7, "An internal matter", { html_url: "https://git.corp.test/shop/web/issues/7" });
  await service.manageIssues(repo.root, { action: "import", issues: [imported] });
  clock.time += 3 * 24 * 3_600_000;
  expect((await build(7)).metadata.warnings[0]).toContain(
    "stored copy of the issue, imported 3 days ago (2026-06-01)",
  );
  expect((await build("https://github.com/shop/web/issues/7")).details.issue.title).toBe("Matter number7");

  await sync();
  clock.time += 5 * 3_600_000;
  server.always(401);
  expect((await build(7)).metadata.warnings[0]).toContain("last synced, 5 hours ago");
});
