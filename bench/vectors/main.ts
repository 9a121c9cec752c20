import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Command } from "commander";
import { modelSettings } from "../../src/config/model-settings.js";
import { defaultHome } from "../../src/config/places.js";
import { required } from "../../src/core/collections.js";
import { packageFile } from "../../src/core/package-files.js";
import { Run } from "../../src/core/run.js";
import { Models } from "../../src/models/models.js";
import { parseQuery } from "../../src/retrieve/query/query.js";
import { IndexFolder } from "../../src/store/index-folder.js";
import { formatNumber } from "../../src/text/wording.js";
import { readCases } from "../retrieval/cases.js";
import { toCount, toPath } from "../retrieval/options.js";
import { type Filled, fill } from "./fill.js";
import { search } from "./search.js";

const options = new Command("npm run bench:vectors --")
  .description(
    "Measure vector search at scale. A second run searches what the first has embedded, in a fresh process.",
  )
  .requiredOption("--folder <folder>", "a large tree of source files", toPath)
  .requiredOption("--work <folder>", "keeps the vectors between runs", toPath)
  .option("--chunks <count>", "stop embedding after this many", toCount, 1_000_000)
  .showHelpAfterError()
  .parse()
  .opts<{ folder: string; work: string; chunks: number }>();

const index = new IndexFolder(join(options.work, "index"));
const record = join(options.work, "filled.json");
if (!existsSync(record)) {
  mkdirSync(options.work, { recursive: true });
  const models = new Models(defaultHome);
  const embedder = await required(models.embedder(modelSettings({}).embedding), "an embedder").load(
    new Run(),
  );
  const cases = readCases(packageFile("bench/retrieval/paraphrases.jsonl")).filter((_, at) => at % 3 === 0);
  const questions = cases.map((each) => parseQuery(each.case.query).gist);
  const filled = await fill({ folder: options.folder, most: options.chunks, questions }, embedder, index);
  writeFileSync(record, JSON.stringify(filled));
  await models.close();
}
const rows = search(JSON.parse(readFileSync(record, "utf8")) as Filled, index);
rows.push(["On disk", `${formatNumber(index.bytes / 1e6)} MB`]);
for (const [name = "", value] of rows) console.log(name.padEnd(36) + value);
