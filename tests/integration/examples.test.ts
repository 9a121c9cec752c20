import { once } from "node:events";
import { readFileSync, symlinkSync } from "node:fs";
import { createServer } from "node:net";
import { createTRPCClient, httpBatchLink } from "@trpc/client";
import { expect, test, vi } from "vitest";
import { packageFile } from "../../src/core/package-files.js";
import { eventsIn } from "../support/events.js";
import { folder, repository, tempFolder } from "../support/workspace.js";
import { BUN, execute, launch, serve } from "./programs.js";
import { SHOP } from "./shop.js";

const SOON = { timeout: 60_000, interval: 100 };
const TOKEN = "example-token";
const NODE = process.execPath;

function blocksIn(page: string, language: string) {
  const text = readFileSync(packageFile(`docs/${page}.md`), "utf8");
  return Array.from(
    text.matchAll(new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\``, "gms")),
    ([, code]) => code,
  );
}

/** Each program of the docs starts with its file's name. */
const PROGRAMS = Object.fromEntries(
  ["library", "http"]
    .flatMap((page) => blocksIn(page, "js"))
    .map((code) => [/^\/\/ (\S+)/.exec(code)[1], code]),
);

/** The program in a project that has installed the package, and a repository to run it in. */
function installed(name: string, variables = {}) {
  const project = folder({
    "package.json": '{"type":"module"}',
    "node_modules/.keep": "",
    [name]: PROGRAMS[name],
  });
  for (const each of ["hono", "express", "@hono", "@trpc"])
    symlinkSync(packageFile(`node_modules/${each}`), project.at(`node_modules/${each}`));
  symlinkSync(packageFile("."), project.at("node_modules/repobrief"));
  const repo = repository().commit(SHOP);
  const env = { ...process.env, REPOBRIEF_HOME: tempFolder(), DO_NOT_TRACK: "1", TOKEN, ...variables };
  return { repo, args: [project.at(name)], options: { cwd: repo.root, env } };
}

async function hosted(program: string, name: string) {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  const { repo, args, options } = installed(name, { PORT: port });
  const { said } = launch(program, args, options);
  const url = `http://127.0.0.1:${port}`;
  await vi.waitFor(() => fetch(url).catch(() => expect.fail(said.stderr)), SOON);
  return { repo, url, said };
}

function clientAt(url: string, token = TOKEN) {
  return createTRPCClient({ links: [httpBatchLink({ url, headers: { authorization: `Bearer ${token}` } })] })
    .context;
}

test("the docs have no program that is not run here", () => {
  expect(Object.keys(PROGRAMS).sort()).toEqual([
    "builders.js",
    "bun.js",
    "client.js",
    "editor.js",
    "express.js",
    "hono.js",
    "pack.js",
    "router.js",
    "watch.js",
  ]);
});

test.each([
  ["hono.js", NODE],
  ["express.js", NODE],
  ["bun.js", BUN],
])("%s serves REST, tRPC and events below its own path", async (name, program) => {
  const { repo, url, said } = await hosted(program, name);
  const send = (route, init = {}) =>
    fetch(`${url}/brief/api/context/${route}`, { headers: { authorization: `Bearer ${TOKEN}` }, ...init });
  expect((await send("status", { headers: {} })).status).toBe(401);
  const events = eventsIn(await send("events"));
  repo.write({ "src/refund.ts": "export function refundOrder() {}\n" });
  const { text } = await (
    await send("generate", { method: "POST", body: '{"task":"refund an order"}' })
  ).json();
  expect(text).toContain("function refundOrder");
  expect((await events.next()).value.changedFiles).toEqual(["src/refund.ts"]);
  const { files } = await (
    await send("grep", { method: "POST", body: '{"pattern":"refund[A-Z]","regex":true}' })
  ).json();
  expect(files).toEqual(["src/refund.ts"]);
  const context = clientAt(`${url}/brief/trpc`);
  await context.clearIndex.mutate();
  expect((await context.search.query({ query: "refundOrder" })).results[0].path).toBe("src/refund.ts");
  expect(said.stderr).toBe("");
});

test("router.js has the procedures beside its own, behind its own check", async () => {
  const { url, repo } = await hosted(NODE, "router.js");
  expect((await clientAt(url).getStatus.query()).workspace).toBe(repo.root);
  await expect(clientAt(url, "wrong").getStatus.query()).rejects.toMatchObject({
    data: { code: "UNAUTHORIZED" },
  });
});

test.each([
  ["pack.js", NODE, '<file path="src/auth/login.ts"'],
  ["pack.js", BUN, '<file path="src/auth/login.ts"'],
  ["editor.js", NODE, "src/limit.ts:1-1"],
])("%s prints its result, and ends", async (name, program, expected) => {
  const { args, options } = installed(name);
  expect(await execute(program, args, options)).toEqual({
    stdout: expect.stringContaining(expected),
    stderr: "",
  });
});

test("watch.js stays alive, and prints each change", async () => {
  const { repo, args, options } = installed("watch.js");
  const { stdout } = launch(NODE, args, options).child;
  await once(stdout, "data");
  repo.write({ "new.ts": "" });
  expect(String((await once(stdout, "data"))[0])).toContain("new.ts");
});

test("client.js and the curl lines work against `serve`", async () => {
  const { repo, args, options } = installed("client.js");
  const { url, token } = await serve(repo.root);
  const env = { ...options.env, URL: url, TOKEN: token, no_proxy: "127.0.0.1" };
  expect((await execute(NODE, args, { env })).stdout).toContain("src/auth/login.ts");
  const lines = blocksIn("http", "sh").flatMap(
    (code) => code.replaceAll("\\\n", "").match(/^curl .*/gm) ?? [],
  );
  expect(lines.length).toBeGreaterThan(2);
  for (const line of lines)
    expect(JSON.parse((await execute("sh", ["-c", line], { env })).stdout), line).not.toHaveProperty("error");
});

test.each([
  ["Node", NODE],
  ["Bun", BUN],
])("the builders' example runs on %s", async (_, program) => {
  const { repo, args, options } = installed("builders.js");
  repo.write({ "main.js": '\nthrow new Error("no");\n' });
  const { stdout } = await execute(program, args, { ...options, env: { ...options.env, NO_COLOR: "1" } });
  expect(stdout).toMatch(/files: 1,\s+additions: 2,.*failed main.js 2\n.*diff.*output/s);
});
