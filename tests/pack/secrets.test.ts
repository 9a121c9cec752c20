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
    const kept = await output(service, root, "warn");
    const { warnings, secrets } = kept.metadata ?? kept;
    expect(JSON.stringify(kept)).toContain(TOKEN);
    expect(warnings.join("\n")).toMatch(/^(a\.ts:3|\(task\):1): a possible secret \(github-token\)/m);
    expect(JSON.stringify([warnings, secrets])).not.toContain(TOKEN);

    const redacted = JSON.stringify(await output(service, root, undefined));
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
  ).toBe(`${"[REDACTED:private-key]\n".repeat(3)}Below.\n`);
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

test("a dotenv file and an ignored file's diff are in no answer, and a password warns without its value", async () => {
  const [marker, password] = ["zqxmarker", ["k3Jd92Lm", "Qx7Zp1Vt"].join("")];
  const [service, repo] = [
    newService(),
    repository().commit({ "vault.txt": "old\n", ".aiignore": "vault.txt\n" }),
  ];
  repo.write({
    "vault.txt": `database ${marker}\n`,
    ".env.local": `DATABASE=${marker}\n`,
    "db.yml": `database:\n  password: ${password}\n`,
  });
  const replies = [
    await service.generateContext(repo.root, { task: "database" }),
    await service.search(repo.root, { query: "database" }),
    await service.buildReview(repo.root, {}),
  ];
  for (const reply of replies) {
    const { warnings } = reply.metadata ?? reply;
    expect(JSON.stringify(reply)).not.toContain(marker);
    expect(warnings).toContainEqual(expect.stringMatching(/^db\.yml:2: a possible secret/));
    expect(warnings.join()).not.toContain(password);
  }
});

test("code about secrets is found without a warning, and what is withheld is named and can be allowed", async () => {
  const code = {
    "auth/tokenStore.ts": "export const token = (password: string) => store.get(password);\n",
    "secrets/rotate.go": "package secrets\n\nfunc Rotate(token string) { secret = token }\n",
  };
  const [service, { root }] = [newService(), folder({ ...code, ".env": "PORT=1\n" })];
  const found = await service.search(root, { query: "token", secrets: "fail" });
  expect([found.results.map(({ path }) => path).sort(), found.warnings]).toEqual([Object.keys(code), []]);

  const files = [".env", "secrets"];
  const { metadata } = await service.generateContext(root, { files });
  expect(metadata.omitted).toEqual([{ path: ".env", reason: expect.stringContaining("ignored by") }]);
  expect((await service.generateContext(root, { files, unignore: ["/.env"] })).text).toContain("PORT=1");
});
