import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { schemaChecksum, withDatabase } from "../../../src/store/database.js";
import { layoutOf } from "../../../src/store/layout.js";
import { indexFiles, writeDatabase } from "../../support/stored.js";
import { tempFolder } from "../../support/workspace.js";
import { serve } from "../programs.js";
import { command, linesOf, PACK, shop, start } from "./helpers.js";

/** Runs a program with real mounts that only it can see. It takes Linux, but not root. */
function mounted(...mounts: string[]) {
  return ["unshare", "--map-root-user", "--mount", "sh", "-c", `${mounts.join(" && ")} && exec "$@"`, "sh"];
}

const smallDisk = (folder: string, size: string) => `mount -t tmpfs -o size=${size} none '${folder}'`;

async function indexed() {
  const [{ root }, home] = [shop(), tempFolder()];
  return { root, home, layout: layoutOf(home, root), sound: (await command(root, PACK, { home })).stdout };
}

const NO_INDEX = [expect.stringMatching(/^warning: .* cannot be used .* Set REPOBRIEF_HOME/)];

test("eight commands at once on a new index all succeed, and answer as they do alone", async () => {
  const { root } = shop(120);
  const all = [
    PACK,
    PACK,
    ["index"],
    ["index", "--force"],
    ["search", "prices the order", "-q"],
    ["refs", "entry_3", "-q"],
    ["grep", "step_5_0_1", "-q"],
    ["map", "shop/part_9.py", "-q"],
  ];
  const [home, other] = [tempFolder(), tempFolder()];
  const together = await Promise.all(all.map((args) => command(root, args, { home })));
  for (const [at, args] of all.entries()) {
    expect(together[at], args[0]).toMatchObject({ code: 0, stderr: "" });
    if (args[0] !== "index") expect(together[at]).toEqual(await command(root, args, { home: other }));
  }
});

test.for(["4k", "500k"])("a home on a full disk of %s gives way, with one warning", async (size) => {
  const [{ root }, home] = [shop(120), tempFolder()];
  const { code, stdout, stderr } = await command(root, PACK, {
    home,
    through: mounted(smallDisk(home, size)),
  });
  expect(linesOf(stderr)).toEqual(NO_INDEX);
  expect({ code, stdout }).toEqual({ code: 0, stdout: (await command(root, PACK)).stdout });
});

test.for(["4k", "4k,nr_inodes=1"])(
  "with the temporary folder full too (%s), the error says what to do",
  async (size) => {
    const [{ root }, disk] = [shop(), tempFolder()];
    const options = {
      home: join(disk, "home"),
      env: { TMPDIR: disk },
      through: mounted(smallDisk(disk, size)),
    };
    const { code, stdout, stderr } = await command(root, PACK, options);
    expect({ code, stdout }).toEqual({ code: 1, stdout: "" });
    expect(linesOf(stderr)).toEqual([
      expect.stringMatching(`^error: The index in ${options.home} cannot be used`),
      expect.stringMatching(/^hint: Free some disk space/),
    ]);
  },
);

test("an output that does not fit the disk is an error, and the file there is kept", async () => {
  const [{ root }, disk] = [shop(), tempFolder()];
  const file = join(disk, "prompt.xml");
  const script = `${smallDisk(disk, "8k")} && echo earlier > '${file}' && "$@"; echo $? $(ls -A '${disk}') $(cat '${file}')`;
  const through = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, "sh"];
  const { stdout, stderr } = await command(root, ["pack", "--force", "-o", file], { through });
  expect(stderr).toMatch(/^error: Cannot write .*no space left/);
  expect(stdout).toBe("1 prompt.xml earlier\n");
});

test("a home that has become read-only gives way, with one warning", async () => {
  const { root, home, sound } = await indexed();
  const through = mounted(`mount --bind '${home}' '${home}'`, `mount -o remount,ro,bind '${home}'`);
  const { code, stdout, stderr } = await command(root, PACK, { home, through });
  expect({ code, stdout }).toEqual({ code: 0, stdout: sound });
  expect(linesOf(stderr)).toEqual(NO_INDEX);
  const saving = await command(root, ["selections", "save", "all", "--set", "shop=map"], { home, through });
  expect(saving).toMatchObject({ code: 1, stderr: expect.stringMatching(/^error: Nothing was saved/) });
});

test("a home that is deleted while a command indexes is made again", async () => {
  const [{ root }, home] = [shop(120), join(tempFolder(), "home")];
  const { ended } = start(root, PACK, { home });
  while (!existsSync(layoutOf(home, root).lock)) await setTimeout(5);
  rmSync(home, { recursive: true, maxRetries: 5 });
  expect(await ended).toEqual(await command(root, PACK));
  expect(existsSync(layoutOf(home, root).index)).toBe(true);
});

test("a server outlives the deletion of its home", async () => {
  const server = await serve(shop().root);
  const found = async () =>
    (await (await server.send("/api/context/search", { query: "entry_7" })).json()).results[0].id;
  const before = await found();
  // The server may write a file meanwhile, and `rmSync` lists a folder only once.
  await vi.waitFor(() => rmSync(server.env.REPOBRIEF_HOME, { recursive: true }), 30_000);
  expect(await found()).toBe(before);
});

const inFile = (change: (bytes: Buffer) => Buffer) => (file: string) =>
  writeFileSync(file, change(readFileSync(file)));

test.for([
  ["their starts", inFile((bytes) => bytes.fill(7, 0, Math.min(100, bytes.length)))],
  ["their ends", inFile((bytes) => bytes.fill(7, Math.floor(bytes.length / 4)))],
  ["their lengths", inFile((bytes) => bytes.subarray(0, bytes.length / 2))],
])("the index's files, all damaged in %s, are rebuilt, with one warning", async ([, damage]) => {
  const { root, home, sound } = await indexed();
  for (const file of indexFiles(home, root)) damage(file);
  const { code, stdout, stderr } = await command(root, PACK, { home });
  expect(linesOf(stderr)).toEqual([expect.stringContaining("is damaged. What it held is made again.")]);
  expect({ code, stdout }).toEqual({ code: 0, stdout: sound });
  expect(await command(root, PACK, { home })).toEqual({ code: 0, stdout: sound, stderr: "" });
});

test.for([
  ["artifacts", "its later pages", inFile((bytes) => bytes.fill(0, 16_384))],
  ["user", "its later pages", inFile((bytes) => bytes.fill(7, 4096))],
])("the %s database, damaged in %s, is set aside and rebuilt, with one warning", async ([kind, , damage]) => {
  const { root, home, layout, sound } = await indexed();
  damage(layout[kind]);
  const { code, stdout, stderr } = await command(root, PACK, { home });
  expect(linesOf(stderr)).toEqual([expect.stringContaining(`set aside as ${layout[kind]}.corrupt`)]);
  expect({ code, stdout }).toEqual({ code: 0, stdout: sound });
  expect(await command(root, PACK, { home })).toEqual({ code: 0, stdout: sound, stderr: "" });
});

test("cached outlines that are damaged inside a sound database are made anew", async () => {
  const { root, home, layout, sound } = await indexed();
  const damage = () =>
    writeDatabase(layout.artifacts, (artifacts) =>
      artifacts.exec("UPDATE file_cache SET data = x'10000000ffff'"),
    );
  damage();
  const { code, stdout, stderr } = await command(root, PACK, { home });
  expect(linesOf(stderr)).toEqual([expect.stringContaining("were damaged")]);
  expect({ code, stdout }).toEqual({ code: 0, stdout: sound });
  // Here the threads that make the postings are the first to read them.
  damage();
  await command(root, ["clear"], { home });
  expect(await command(root, PACK, { home })).toEqual({ code, stdout, stderr });
  expect(await command(root, PACK, { home })).toEqual({ code: 0, stdout: sound, stderr: "" });
});

test("a damaged copy of the user's data is never overwritten by the next", async () => {
  const { root, home, layout } = await indexed();
  for (const content of ["first", "second"]) {
    writeFileSync(layout.user, content.repeat(100));
    expect((await command(root, ["status"], { home })).stderr).toContain("saved selections");
  }
  const copies = readdirSync(home).filter((name) => name.startsWith("user.db.corrupt"));
  expect(copies.map((name) => readFileSync(join(home, name), "utf8").slice(0, 5))).toEqual([
    "first",
    "secon",
  ]);
});

const setVersion = (file: string) =>
  withDatabase(file, (database) => {
    database.exec("PRAGMA user_version = 999");
    database.exec(`PRAGMA application_id = ${schemaChecksum(database)}`);
  });

test.for(["artifacts", "user"])(
  "a newer version's %s database is refused, and left as it is",
  async (kind) => {
    const { root, home, layout } = await indexed();
    setVersion(layout[kind]);
    const all = () =>
      [...indexFiles(home, root), layout.artifacts, layout.user].map((file) => readFileSync(file, "base64"));
    const before = all();
    for (const args of [PACK, ["clear", "--all"]]) {
      const { code, stderr } = await command(root, args, { home });
      expect(code).toBe(1);
      expect(stderr).toMatch(/^error: .* newer version of repobrief.\nhint: Upgrade/);
    }
    expect(all()).toEqual(before);
  },
);

test("a running server stops using a database that a newer version has migrated", async () => {
  const { root } = shop();
  const server = await serve(root);
  await server.command("index");
  setVersion(layoutOf(server.env.REPOBRIEF_HOME, root).user);
  const { error } = await (await server.send("/api/context/search", { query: "entry_7" })).json();
  expect(error.message).toContain("newer version");
});
