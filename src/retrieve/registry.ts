import type { RetrieverName } from "../config/names.js";
import { graph } from "./graph.js";
import { history } from "./history.js";
import { keyword } from "./keyword.js";
import { local } from "./local.js";
import type { Retriever } from "./retriever.js";
import { semantic } from "./semantic.js";

export const RETRIEVERS: Record<RetrieverName, Retriever> = { keyword, semantic, graph, local, history };
