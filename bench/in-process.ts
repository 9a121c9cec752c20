import { defaultUserSettingsFile } from "../src/config/places.js";
import { systemClock } from "../src/core/clock.js";
import { Run } from "../src/core/run.js";
import { attempt } from "../src/service/attempts.js";
import { Runtime } from "../src/service/runtime.js";
import { type Row, time } from "./measure.js";

const READS = 100;

/** Measures reads from an existing index. The files are sampled evenly, so that no kind of file is favoured. */
export async function measureInProcess(root: string, home: string): Promise<Row[]> {
  const runtime = new Runtime(home, defaultUserSettingsFile(), systemClock);
  try {
    return await attempt({ root, run: new Run(), runtime }, async (context) => {
      const { corpus } = await context.corpus({});
      const files = await corpus.files();
      const read = (run: number): unknown => {
        const at = Math.floor((run * files.length) / READS);
        return corpus.outlines(files.slice(at, at + 1));
      };
      const value = await time(READS, read, () => context.resources.memory.clear());
      return [{ name: "Cache read", value, unit: "ms", note: "one outline, from SQLite" }];
    });
  } finally {
    await runtime.close();
  }
}
