import { onTestFinished } from "vitest";
import { systemClock } from "../../src/core/clock.js";
import { Run } from "../../src/core/run.js";
import { RequestContext } from "../../src/service/request-context.js";
import { Runtime } from "../../src/service/runtime.js";

/** What the command would print. */
export async function grepLines(service, root: string, request): Promise<string[]> {
  const { matches } = await service.grep(root, request);
  return matches.map(({ path, line, text }) => `${path}:${line}:${text}`);
}

/** A request on the indexed workspace that stays open until the test ends, as the ranker would hold one. */
export async function openCorpus(root: string, home: string) {
  const runtime = new Runtime(home, `${home}/settings.yaml`, systemClock);
  const context = new RequestContext(root, new Run(), runtime, new Set());
  onTestFinished(() => {
    context.close();
    return runtime.close();
  });
  await context.workspace.prepare();
  const { corpus } = await context.corpus({});
  await corpus.index(await corpus.files(), false);
  const mayContain = async (...literals: string[]) =>
    (await corpus.mayContain(literals)).map(({ path }) => path);
  return { corpus, mayContain };
}
