import { defaultUserSettingsFile } from "../src/config/places.js";
import { systemClock } from "../src/core/clock.js";
import type { CorpusFile } from "../src/core/corpus.js";
import { Run } from "../src/core/run.js";
import { ContextService } from "../src/index.js";
import { pack } from "../src/pack/pack.js";
import { attempt } from "../src/service/attempts.js";
import type { RequestContext } from "../src/service/request-context.js";
import { Runtime } from "../src/service/runtime.js";
import { loadTokenizer } from "../src/text/tokenizer.js";
import { formatNumber } from "../src/text/wording.js";
import { type Row, time } from "./measure.js";

const BUDGET = 128_000;

/** A hundred files, evenly spread, so that the choice favours no kind of file. */
function sample(files: readonly CorpusFile[]): CorpusFile[] {
  const count = Math.min(100, files.length);
  return Array.from(
    { length: count },
    (_, index) => files[Math.floor((index * files.length) / count)] as CorpusFile,
  );
}

/** What a program that keeps a service open waits for. The index is built already. */
export async function measureInProcess(root: string, home: string, edit: () => void): Promise<Row[]> {
  const runtime = new Runtime(home, defaultUserSettingsFile(), systemClock);
  const service = new ContextService({ roots: [root], home });
  try {
    const { rows, files } = await attempt({ root, run: new Run(), runtime }, measureStages);
    const whole = await time(5, () => service.generateContext(root, { files, maxTokens: BUDGET }));
    const update = await time(5, () => service.index(root), edit);
    return [
      ...rows,
      {
        name: "The same as a whole request",
        value: whole,
        unit: "ms",
      },
      { name: "One-file update, open service", value: update, unit: "ms" },
    ];
  } finally {
    await Promise.all([service.close(), runtime.close()]);
  }
}

async function measureStages(context: RequestContext): Promise<{ rows: Row[]; files: string[] }> {
  const { corpus } = await context.corpus({});
  const chosen = sample(await corpus.files());
  const forget = (): void => context.resources.memory.clear();
  const read = await time(chosen.length, (run) => corpus.outlines(chosen.slice(run, run + 1)), forget);

  const files = chosen.map(({ path }) => path);
  const request = {
    ...context.survey({ files }),
    tokenizer: await loadTokenizer("o200k_base"),
    task: "",
    budget: BUDGET,
    maxFiles: files.length,
    format: "xml",
    secrets: "warn",
    lineNumbers: false,
  } as const;
  let tokens = 0;
  const assemble = async (): Promise<void> => {
    ({ tokens } = await pack(corpus, request, context.run));
  };
  const assembly = await time(5, assemble, forget);
  const rows: Row[] = [
    { name: "Cache read", value: read, unit: "ms", note: "one outline, from SQLite" },
    {
      name: `Assembly of ${files.length} files`,
      value: assembly,
      unit: "ms",
      note: `${formatNumber(tokens)} tokens`,
    },
  ];
  return { rows, files };
}
