import type { Mention } from "../../graph/graph.js";
import type { HierarchySources } from "../../snapshot/hierarchy.js";
import { type CallNode, type CallNodes, isRunnable } from "./call-nodes.js";

/** If a mention sends to a Go channel, finds the functions that receive from the channel or are passed it. */
export async function receiversOf(
  site: Mention & { path: string },
  nodes: CallNodes,
  { graph, symbols }: HierarchySources,
): Promise<CallNode[]> {
  if (site.kind !== "use" || symbols.unit(site.path).file.language !== "go") return [];
  const textAt = async ({ path, line }: { path: string; line: number }): Promise<string> =>
    (await nodes.linesOf(path)).slice({ startLine: line, endLine: line });
  const sends = `${symbols.at(site.target)?.name} <- `;
  if (!(await textAt(site)).includes(sends)) return [];
  const receivers: CallNode[] = [];
  for (const user of (await graph.mentionsOf([site.target])).mentions) {
    await symbols.load([user.path]);
    const text = await textAt(user);
    if (/<-\w|\brange /.test(text)) receivers.push(nodes.around(user.path, user.line));
    if (!/^\s*go /.test(text)) continue;
    const started = (await graph.mentionsIn(user.path)).filter(
      ({ line, kind }) => line === user.line && kind === "call",
    );
    await symbols.load(started.map(({ target }) => target.path));
    receivers.push(...started.map(({ target }) => nodes.of(target)).filter(isRunnable));
  }
  return receivers;
}
