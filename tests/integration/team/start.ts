import { startCluster } from "../../../scripts/opensearch/cluster.js";

/** One real node for all these tests, each of which has indexes of its own. */
export default async function start({ provide }) {
  const { urls, hasKnn, stop } = await startCluster({ heapMB: 1024 });
  provide("opensearch", { url: urls[0], hasKnn });
  return stop;
}
