import { join } from "node:path";
import { expect, test } from "vitest";
import { writeDatabase } from "../support/stored.js";
import { folder, newService, tempFolder } from "../support/workspace.js";

function setUp() {
  const [home, { root }] = [tempFolder(), folder({ "tax.ts": "export const rounding = 1;\n" })];
  const damage = (sql: string, ...values) =>
    writeDatabase(join(home, "user.db"), (user) => user.run(sql, ...values));
  return { service: newService({ home }), root, damage };
}

test.for(['[{"path":"tax.ts","mo', "null", "[null]", '[{"path":"tax.ts","mode":"ofg"}]'])(
  "a selection damaged to %s is reported and can be deleted, and the rest work",
  async (text) => {
    const { service, root, damage } = setUp();
    for (const name of ["bad", "good"])
      await service.saveSelection(root, { name, choices: [{ path: "tax.ts", mode: "full" }] });
    damage("UPDATE selections SET choices = ? WHERE name = 'bad'", text);
    const rest = { selections: [{ name: "good" }] };
    const warnings = [expect.stringContaining('"bad" is damaged')];
    expect(await service.getSelections(root)).toMatchObject({ ...rest, warnings });
    expect((await service.generateContext(root, { selection: "good" })).text).toContain("rounding");
    await expect(service.generateContext(root, { selection: "bad" })).rejects.toMatchObject({
      code: "storage_failed",
    });
    expect(await service.deleteSelection(root, { name: "bad" })).toMatchObject({ ...rest, warnings: [] });
  },
);

test("a damaged issue, record of a sync or logged query is reported, and fails no call", async () => {
  const { service, root, damage } = setUp();
  const issues = [7, 8].map((number) => ({ number, title: "The rounding of tax" }));
  await service.manageIssues(root, { action: "import", issues });
  damage("UPDATE issues SET issue = '{' WHERE number = 7");
  expect(await service.search(root, { query: "rounding of tax" })).toMatchObject({
    issues: [{ number: 8 }],
    warnings: [expect.stringContaining("issue 7 is damaged")],
  });
  damage("INSERT INTO issue_sources VALUES (?, '{')", root);
  expect(await service.manageIssues(root)).toMatchObject({ warnings: [expect.stringContaining("damaged")] });
  await service.getQueries(root);
  damage("UPDATE context_queries SET retrieved_chunks = '['");
  expect(await service.getQueries(root)).toMatchObject({
    queries: [{ query: "rounding of tax" }],
    warnings: [expect.stringContaining("damaged")],
  });
});
