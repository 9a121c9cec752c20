import { expect, test } from "vitest";
import { folder, newService, packOf, repository } from "../support/workspace.js";

const TOKEN = ["ghp", "k3Jd92LmQx7Zp1Vt8Rw4Yb6Nc0Hs5Fg2Ae9U"].join("_");
const KEY_LINE = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj";
const edge = (word) => `-----${word} ${"PRIVATE"} KEY-----\n`;
const SOURCE = `import "https://user:${TOKEN}@host/m.js";\n/** Try ${TOKEN}. */\nexport function login(token = "${TOKEN}") {}\n`;

const OUTPUTS = {
  source: (service, root, secrets) => service.generateContext(root, { secrets }),
  signatures: (service, root, secrets) => service.generateContext(root, { secrets, mapPatterns: ["*.ts"] }),
  task: (service, root, secrets) =>
    service.generateContext(root, { secrets, task: `use ${TOKEN}`, excludePatterns: ["a.ts"] }),
  map: (service, root, secrets) => service.getCodeMap(root, { secrets }),
  changes: (service, root, secrets) => service.getChanges(root, { secrets, from: "HEAD" }),
};

test.each(Object.entries(OUTPUTS))(
  "a secret in %s is reported, redacted or refused",
  async (_name, output) => {
    const [service, { root }] = [
      newService(),
      repository().commit({ "b.md": "Plain.\n" }).write({ "a.ts": SOURCE }),
    ];
    const kept = await output(service, root, undefined);
    const { warnings, secrets } = kept.metadata ?? kept;
    expect(JSON.stringify(kept)).toContain(TOKEN);
    expect(warnings.join("\n")).toMatch(/^(a\.ts:3|\(task\):1): a possible secret \(github-token\)/m);
    expect(JSON.stringify([warnings, secrets])).not.toContain(TOKEN);

    const redacted = JSON.stringify(await output(service, root, "redact"));
    expect(redacted).toContain("[REDACTED:github-token]");
    expect(redacted).not.toContain(TOKEN);
    const error = await output(service, root, "fail").catch((thrown) => thrown);
    expect(error).toMatchObject({ code: "secrets_found", message: expect.not.stringContaining(TOKEN) });
  },
);

test("a slice from the middle of a key is still a secret, and one beside it is not", async () => {
  const workspace = folder({
    "notes.txt": `Above.\n${edge("BEGIN")}${`${KEY_LINE}\n`.repeat(3)}${edge("END")}Below.\n`,
  });
  expect((await packOf(workspace, { files: ["notes.txt:4"] })).metadata.secrets).toEqual([
    { path: "notes.txt", line: 2, kind: "private-key" },
  ]);
  expect(
    (await packOf(workspace, { files: ["notes.txt:4-7"], secrets: "redact" })).selectedFiles[0]?.content,
  ).toBe("\n\n\nBelow.\n");
  expect((await packOf(workspace, { files: ["notes.txt:7"], secrets: "fail" })).metadata.secrets).toEqual([]);
});

test("a secret on a later line of a declaration is reported once, at its own line", async () => {
  const value = ["k3Jd92LmQx7", "Zp1Vt8Rw4Yb6"].join("");
  const workspace = folder({
    "a.py": `def login(a,\n  token="${TOKEN}"):\n  pass\nSECRET_KEY = (\n  "${value}"\n)\n`,
  });
  for (const request of [{}, { mapPatterns: ["a.py"] }]) {
    const { text, metadata } = await packOf(workspace, { ...request, secrets: "redact" });
    expect(metadata.secrets.map(({ line }) => line)).toEqual([2, 5]);
    expect(text).not.toContain(value);
  }
});

test("a secret that is a symbol's name is redacted too", async () => {
  const workspace = repository()
    .commit()
    .write({
      "notes.md": `# Use ${TOKEN}\n`,
      "keys.js": `export const keys = { "${TOKEN}": () => f() };\nfunction f() {}\n`,
    });
  const service = newService();
  const replies = [
    await service.getCodeMap(workspace.root, { secrets: "redact" }),
    await service.getChanges(workspace.root, { from: "HEAD", secrets: "redact" }),
    await service.getReferences(workspace.root, { target: "f", secrets: "redact" }),
  ];
  for (const reply of replies)
    expect([reply.secrets.length > 0, JSON.stringify(reply).includes(TOKEN)]).toEqual([true, false]);
});
