// The exports of the main bundle, which `main.ts` and `service-main.ts` load through the code cache.
import { compileLessWhileIndexing } from "./bulk-flags.js";

export { isDoingBulkWork } from "../core/bulk-work.js";
export { runCli } from "./program.js";

compileLessWhileIndexing();

export async function runService(): Promise<void> {
  const { serveOrders } = await import("../daemon/serve-orders.js");
  const { runForClient } = await import("./run-for-client.js");
  process.once("message", (options: Parameters<typeof serveOrders>[0]) =>
    serveOrders(options, {
      runCommand: runForClient,
      runTool: async (...call) => (await import("../mcp/run-tool.js")).runTool(...call),
    }),
  );
}
