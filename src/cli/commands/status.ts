import { defaultHome } from "../../config/places.js";
import { findResident } from "../../daemon/control.js";
import type { QueryLog, Status } from "../../service/calls/status.js";
import { describeLimit } from "../../service/locate-workspace.js";
import { shorten } from "../../text/lines.js";
import {
  escapeControls,
  formatBytes,
  formatNumber,
  listSome,
  plural,
  printablePath,
} from "../../text/wording.js";
import type { CommandDefinition, Invocation, Outcome } from "../command.js";
import { describeSkips, listLanguages } from "../summaries.js";

function describeVectors({ state, embedder, embedded, missing, problem }: Status["vectors"]): string {
  if (state === "off") return "off";
  const share =
    missing > 0
      ? `${formatNumber(embedded)} of ${plural(embedded + missing, "chunk")}`
      : plural(embedded, "chunk");
  const note = problem ?? (state === "complete" ? "" : "`repobrief index` makes the rest");
  const next = note && `. ${note}`;
  return escapeControls(`${state}: ${share}, by ${embedder}${next}`);
}

type Resident = Awaited<ReturnType<typeof findResident>>;

function describeResident(resident: Resident): string {
  if (!resident) return "not running";
  const state = resident.isResponding ? "running" : "not responding";
  return `${state}${resident.isServer ? " as `serve`" : ""}, process ${resident.pid}. \`repobrief stop\` ends it`;
}

function describeStatus(status: Status, resident: Resident, within: Invocation["within"]): string {
  const { storage, metrics, pending, watch } = status;
  const states = {
    empty: "not built yet. `repobrief index`, or the first task, builds it",
    stale: `${plural(pending, "file")} behind. \`repobrief index\`, or the next task, updates it`,
    current: "up to date",
  };
  const rows = [
    ["Workspace", within ? `${status.workspace}, ${describeLimit(within)}` : status.workspace],
    ["Commit", status.commitSha?.slice(0, 12) ?? "none"],
    ["Index", states[status.state]],
    ["Resident", describeResident(resident)],
    ...(watch.folders > 0 || watch.problem
      ? [
          [
            "Watch",
            watch.problem ??
              `watching ${plural(watch.folders, "folder")}${watch.isIndexing ? ", and indexing" : ""}`,
          ],
        ]
      : []),
    ["Vectors", describeVectors(status.vectors)],
    ["Files", `${formatNumber(status.files)} (${formatBytes(status.sizeBytes)})`],
    ...(status.ignoreFiles.length > 0
      ? [["Hidden by", listSome(status.ignoreFiles.map(printablePath), 10)]]
      : []),
    ["Languages", listLanguages(status.languages, 6) || "none"],
    [
      "Storage",
      `${formatBytes(storage.indexBytes)} index, ${formatBytes(storage.cacheBytes)} shared cache, in ${storage.home}`,
    ],
    ...(storage.dataFolder === storage.home ? [] : [["Saved data", `in ${storage.dataFolder}`]]),
    [
      "Cache",
      `${Math.round(metrics.cacheHitRate * 100)}% hits, of ${plural(metrics.cacheHits + metrics.cacheMisses, "lookup")}`,
    ],
    ["Parsed", `${plural(metrics.filesParsed, "file")}, ${metrics.avgParseTime.toFixed(1)} ms each`],
    ["Packs", formatNumber(metrics.totalContextsGenerated)],
    ["Queries", `${formatNumber(status.loggedQueries)} in the log`],
  ];
  const problems = [
    ...describeSkips("Skipped", status.skipped),
    ...describeSkips("Partly read", status.partlyParsed),
  ];
  return [...rows.map(([name = "", value]) => name.padEnd(11) + value), ...problems, ""].join("\n");
}

function describeQuery({
  createdAt,
  latencyMs,
  tokenCount,
  phase,
  query,
}: QueryLog["queries"][number]): string {
  const time = `${new Date(createdAt).toISOString().slice(0, 19)}Z`;
  const cost = `${formatNumber(latencyMs).padStart(6)} ms ${formatNumber(tokenCount).padStart(7)} tokens`;
  const text = escapeControls(shorten(query.replace(/\s+/g, " "), 100));
  return `${time} ${cost}  ${phase ? `[${phase}] ` : ""}${text}\n`;
}

export const status: CommandDefinition = {
  declare: (program) =>
    program
      .command("status")
      .description("show the state and health of the index")
      .option("--queries", "list the latest searches and tasks instead")
      .option("-n, --limit <count>", "with --queries, list this many (default: 20)"),

  async run({ service, workspace, within, call }, command): Promise<Outcome> {
    const { queries, limit } = command.opts<{ queries?: boolean; limit?: string }>();
    if (queries) {
      const log = await service.getQueries(workspace, { limit }, call);
      const summary = [`${formatNumber(log.queries.length)} of ${formatNumber(log.total)} in the query log.`];
      return { reply: log, text: log.queries.map(describeQuery).join(""), summary, warnings: log.warnings };
    }
    const resident = await findResident(defaultHome());
    const state = await service.getStatus(workspace, call);
    const reply = { ...state, resident: resident ?? null, within };
    return { reply, text: describeStatus(state, resident, within), summary: [], warnings: state.warnings };
  },
};
