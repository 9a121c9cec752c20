// A child process that holds one build's library open. It answers each question with the time that it took.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { type Kind, PACK_BUDGET } from "./requests.js";

const [folder = "", root = ""] = process.argv.slice(2);
const built: typeof import("../../src/index.js") = await import(
  pathToFileURL(join(folder, "dist/index.js")).href
);
const service = new built.ContextService({ roots: [root] });
await service.index(root);

process.on("message", async ({ kind, question }: { kind: Kind; question: string }) => {
  const start = performance.now();
  if (kind === "search") await service.search(root, { query: question });
  else await service.generateContext(root, { task: question, maxTokens: PACK_BUDGET });
  process.send?.(performance.now() - start);
});
process.once("disconnect", () => void service.close());
process.send?.(0);
