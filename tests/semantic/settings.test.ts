import { Readable } from "node:stream";
import { expect, test } from "vitest";
import { runCli } from "../../src/cli/program.js";
import { loadSettings } from "../../src/config/settings.js";
import { folder } from "../support/workspace.js";
import { SITE, useEnvironment, useRemote } from "./helpers.js";

function embeddingOf(yaml: string) {
  const { root, at } = folder({ "user.yaml": yaml });
  return loadSettings(root, at("user.yaml"), expect.unreachable).embedding;
}

async function run(root: string, ...args: string[]) {
  const written = { stdout: "", stderr: "" };
  const output = (name) => ({ write: (text) => (written[name] += text) });
  const streams = { stdin: Readable.from([]), stdout: output("stdout"), stderr: output("stderr"), env: {} };
  return { code: await runCli([...args, "-C", root], streams), ...written };
}

test("the environment wins, and another model does not inherit the file's address", () => {
  const file = "embedding:\n  embedder: openai:nomic:latest\n  url: http://127.0.0.1:1\n  maxTokens: 2M\n";
  useEnvironment({ REPOBRIEF_EMBEDDER: "" });
  expect(embeddingOf(file)).toMatchObject({ embedder: "openai:nomic:latest", url: "http://127.0.0.1:1" });
  expect(embeddingOf("embedding: { embedder: off }").embedder).toBe("off");
  useEnvironment({ REPOBRIEF_EMBEDDER: " gemini:gemini-embedding-2\r" });
  expect(embeddingOf(file)).toMatchObject({
    embedder: "gemini:gemini-embedding-2",
    url: undefined,
    maxTokens: 2e6,
  });
});

test.each([
  ["REPOBRIEF_EMBEDDER", "ollama:x", "one of local, gemini, openai"],
  ["REPOBRIEF_EMBEDDER", "openai:", "provider:model"],
  ["REPOBRIEF_EMBEDDER_URL", "localhost:11434", "http://"],
  ["REPOBRIEF_EMBEDDER_DIMENSIONS", "-1", "above 0"],
])("%s=%s is refused by name", (name, value, hint) => {
  useEnvironment({ [name]: value });
  expect(() => embeddingOf("")).toThrow(new RegExp(`${name} is wrong.*${hint}`));
});

test("`index` tells the count before it sends, and fails while a chosen model does", async () => {
  const [server, { root }] = [await useRemote(), folder(SITE)];
  server.next(401);
  expect(await run(root, "index")).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^Sending about \d+ tokens.*\nwarning: /),
  });
  expect((await run(root, "status")).stdout).toMatch(/Vectors +failed: 0 of 5 chunks, by openai:a\. .*401/);
  server.always();
  expect(await run(root, "index")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("5 chunks embedded"),
  });
  expect((await run(root, "status")).stdout).toMatch(/Vectors +complete: 5 chunks, by openai:a\n/);
});
