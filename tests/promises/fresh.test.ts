import { readdirSync, readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { useEnvironment } from "../semantic/helpers.js";
import { seeded, writeTinyBert, writeTinyModel2Vec } from "../support/tiny-models.js";
import { folder, newService, repository, tempFolder } from "../support/workspace.js";
import { filePath, fileSet, sourceText, task } from "./arbitraries.js";

/** Runs an action on a service that knows only what the home holds, as a new process does. */
async function reopened(home: string, action) {
  const service = newService({ home, watch: false });
  try {
    return await action(service);
  } finally {
    await service.close();
  }
}

const step = fc.record({
  action: fc.oneof(
    { weight: 2, arbitrary: fc.constantFrom("create", "edit", "edit") },
    { weight: 1, arbitrary: fc.constantFrom("rename", "delete", "switch", "ignore", "readCommit") },
  ),
  pick: fc.nat(),
  path: filePath,
  text: sourceText,
  isByNewProcess: fc.constantFrom(false, false, false, true),
});

const filesIn = (root: string) =>
  readdirSync(root, { recursive: true })
    .filter((each) => /^[^.].*\.\w+$/.test(each))
    .sort();

function applyStep(repo, { action, pick, path, text }, message: string) {
  const existing = filesIn(repo.root);
  const target = existing[pick % existing.length] ?? path;
  if (action === "create") repo.write({ [path]: text });
  if (action === "edit") repo.write({ [target]: text });
  if (action === "ignore") repo.write({ ".aiignore": target });
  if (action === "rename" && existing.length > 0) repo.write({ [path]: readFileSync(repo.at(target)) });
  if (action === "rename" || action === "delete") repo.remove(target);
  if (action === "switch") repo.commit({}, message).git("switch", "-q", "-");
}

/** `index` comes last, so that the other answers cannot rely on it. */
async function answersOf(service, root: string, words: string) {
  const { text, metadata } = await service.generateContext(root, {
    task: words,
    maxTokens: 1500,
    explain: true,
  });
  const searches = [];
  for (const request of [{ query: words }, { query: `"${words}"` }, { query: words, ref: "other" }]) {
    const { results, commits } = await service.search(root, request);
    searches.push({ results, commits });
  }
  const { matches } = await service.grep(root, { pattern: words.split(" ")[0] });
  const map = await service.getCodeMap(root);
  const references = [];
  for (const target of Object.keys(map.byFile))
    for (const uses of [false, true]) references.push(await service.getReferences(root, { target, uses }));
  const { rootHash } = await service.index(root);
  return { text, ranking: metadata.ranking, searches, matches, map, references, rootHash };
}

test("after any edits, renames and switches, answers are those of an index built from nothing", async () => {
  useEnvironment({ REPOBRIEF_EMBEDDER: `local:${writeTinyBert(tempFolder())}#static` });
  const home = tempFolder();
  const longLived = newService({ home });
  const ask = (isByNewProcess: boolean, action) =>
    isByNewProcess ? reopened(home, action) : action(longLived);

  // A request follows each step and writes a segment, so a run has enough of them to be merged several times.
  const steps = fc.array(step, { minLength: 24, maxLength: 32 });
  const property = fc.asyncProperty(
    fileSet,
    steps,
    task,
    fc.boolean(),
    async (files, steps, words, isNewFirst) => {
      const repo = repository().commit(files, `Add ${words}`);
      repo.git("switch", "-q", "-c", "other");
      repo.git("switch", "-q", "main");
      for (const each of steps) {
        const request = { query: words, ...(each.action === "readCommit" && { ref: "other" }) };
        await ask(each.isByNewProcess, (service) => service.search(repo.root, request));
        applyStep(repo, each, words);
      }
      const answers = (service) => answersOf(service, repo.root, words);
      const expected = await reopened(tempFolder(), answers);
      for (const isByNewProcess of [isNewFirst, !isNewFirst])
        expect(await ask(isByNewProcess, answers)).toEqual(expected);

      const { selectedFiles } = await longLived.generateContext(repo.root, { maxTokens: "none" });
      for (const { path, content } of selectedFiles)
        expect(content).toBe(readFileSync(repo.at(path), "utf8"));
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 3 });
});

/** A search reads the vectors of a few hundred files, so here the sketches must choose. */
const [NOTES, SECTIONS_PER_NOTE] = [1080, 20];

test("the same holds where there are too many chunks to compare every vector", async () => {
  const vocabulary = [..."bdfgklmn"].flatMap((first) => [..."prstvxzh"].map((last) => `${first}o${last}`));
  const synonyms = vocabulary.map((word) => [word, `un${word}`]);
  useEnvironment({ REPOBRIEF_EMBEDDER: `local:${writeTinyModel2Vec(tempFolder(), synonyms)}` });
  const random = seeded(7);
  const below = (limit: number) => Math.floor(((random() + 1) / 2) * limit);
  const words = (count: number) => Array.from({ length: count }, () => vocabulary[below(vocabulary.length)]);
  // The padding makes each section large enough to be a chunk of its own.
  const section = (about = words(6)) => `# Note\n\n${about.join(" ")}${" ".repeat(300)}.\n\n`;
  const note = () => Array.from({ length: SECTIONS_PER_NOTE }, () => section()).join("");
  const pathOf = (at: number) => `shelf${at % 30}/note${at}.md`;
  const workspace = folder(
    Object.fromEntries(Array.from({ length: NOTES }, (_, at) => [pathOf(at), note()])),
  );
  const { root } = workspace;

  // The queries use the synonyms, so only vectors can find anything.
  const topics = Array.from({ length: 4 }, () => words(4));
  const queries = topics.map((topic) => topic.map((word) => `un${word}`).join(" "));
  const home = tempFolder();
  const longLived = newService({ home });
  await longLived.index(root);
  for (let at = 0; at < 20; at++) {
    const path = pathOf(below(NOTES + 100));
    if (at === 10) workspace.remove("shelf3");
    else if (at % 5 === 4) workspace.remove(path);
    else workspace.write({ [path]: note() + section([...topics[at % 4], ...words(1)]) });
    const search = (service) => service.search(root, { query: queries[at % 4], limit: 3 });
    await (at % 7 === 6 ? reopened(home, search) : search(longLived));
  }

  const answers = async (service) => {
    const found = [];
    for (const query of queries) {
      const { results, index } = await service.search(root, { query, limit: 100, tokenBudget: "none" });
      found.push({ index, results: results.map(({ id, signals }) => ({ id, signals })) });
    }
    return found;
  };
  const expected = await reopened(tempFolder(), async (service) => {
    expect((await service.index(root)).vectors.embedded).toBeGreaterThan(20_000);
    return answers(service);
  });
  for (const { results } of expected) expect(results.length).toBeGreaterThan(10);
  expect(await answers(longLived)).toEqual(expected);
  expect(await reopened(home, answers)).toEqual(expected);
});
