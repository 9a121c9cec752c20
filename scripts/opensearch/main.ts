import { once } from "node:events";
import { Command } from "commander";
import { startCluster } from "./cluster.js";

const { nodes, heap, install, plugin } = new Command("npm run opensearch --")
  .description("Run a throwaway OpenSearch cluster on loopback, until Ctrl-C.")
  .option("--nodes <count>", "how many nodes", Number, 1)
  .option("--heap <MB>", "each node's heap", Number, 512)
  .option(
    "--install <folder>",
    "an unpacked OpenSearch, or a conda environment (default: OPENSEARCH_INSTALL)",
  )
  .option("--plugin <zip>", "a plugin to add, such as k-NN (default: OPENSEARCH_PLUGIN)")
  .parse()
  .opts<{ nodes: number; heap: number; install?: string; plugin?: string }>();

const stopped = Promise.race([once(process, "SIGINT"), once(process, "SIGTERM")]);
const cluster = await startCluster({ nodes, heapMB: heap, install, plugin });
console.log(`export REPOBRIEF_TEAM_URL=${cluster.urls.join()}`);
await stopped;
await cluster.stop();
