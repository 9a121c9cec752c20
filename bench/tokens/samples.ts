import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { required } from "../../src/core/collections.js";
import { packageFile } from "../../src/core/package-files.js";
import { sha256 } from "../../src/core/sha256.js";
import { runProgram } from "../accuracy/programs.js";
import { builtService } from "../built-service.js";
import { Checkout } from "../retrieval/checkout.js";
import { folderNameOf } from "../retrieval/clones.js";
import { makePacks, type Pack } from "./packs.js";
import { generatePassages, passagesOfPacks, passagesOfScripts } from "./passages.js";
import type { Repository } from "./repositories.js";

export interface Counted {
  text: string;
  /** The oracles' counts, in the order of `FITTED_NAMES`. */
  counts: number[];
}

export interface Samples {
  packs: (Pack & Counted)[];
  /** Each passage has few kinds of text, which lets the fit tell the weights apart. */
  passages: Counted[];
}

export interface Places {
  repos: string;
  work: string;
  python: string;
  gemma: string;
}

/** A repository's packs. */
export async function packsOf(repository: Repository, places: Places): Promise<(Pack & Counted)[]> {
  return counted(`${folderNameOf(repository.repo)}.packs`, places, () => pack(repository, places));
}

/** A repository's packs, and passages to fit the weights to. */
export async function samplesOf(repository: Repository, places: Places): Promise<Samples> {
  const packs = await packsOf(repository, places);
  const passages = await counted(`${folderNameOf(repository.repo)}.passages`, places, async () =>
    [...passagesOfPacks(packs), ...passagesOfScripts(checkOut(repository, places))].map((text) => ({ text })),
  );
  return { packs, passages };
}

export async function generatedSamples(places: Places): Promise<Counted[]> {
  return counted("generated", places, async () => generatePassages().map((text) => ({ text })));
}

/** Makes some texts and asks the oracles, unless the work folder has both from an earlier run. */
async function counted<T extends { text: string }>(
  name: string,
  places: Places,
  make: () => Promise<T[]>,
): Promise<(T & Counted)[]> {
  const file = join(places.work, `${name}.json`);
  if (existsSync(file)) return JSON.parse(readFileSync(file, "utf8"));
  console.error(`Making ${file}`);
  mkdirSync(places.work, { recursive: true });
  const items = await make();
  const command = [places.python, packageFile("bench/tokens/oracle.py"), places.gemma] as const;
  const texts = JSON.stringify(items.map(({ text }) => text.toWellFormed()));
  const counts: number[][] = JSON.parse(runProgram(command, ".", texts));
  const result = items.map((item, at) => ({ ...item, counts: required(counts[at], "the oracle's count") }));
  writeFileSync(file, JSON.stringify(result));
  return result;
}

function checkOut({ repo, commit }: Repository, { repos, work }: Places): string {
  const clone = join(repos, folderNameOf(repo));
  if (!existsSync(clone))
    throw new Error(`There is no clone. Run: git clone https://github.com/${repo} ${clone}`);
  const checkout = new Checkout(clone, join(work, folderNameOf(repo)));
  checkout.moveTo({ commit });
  return checkout.folder;
}

async function pack(repository: Repository, places: Places): Promise<Pack[]> {
  const [root, { work }] = [checkOut(repository, places), places];
  const settingsFile = join(work, "settings.json");
  writeFileSync(
    settingsFile,
    JSON.stringify({ parsing: { waitForMB: 100_000 }, embedding: { embedder: "off" } }),
  );
  const service = builtService({
    roots: [work],
    home: join(work, "home"),
    settingsFile,
    background: "off",
  });
  try {
    return await makePacks(service, root, Number.parseInt(sha256(repository.repo).slice(0, 8), 16));
  } finally {
    await service.close();
  }
}
