import { toTarget } from "../../config/real-path.js";
import type { PathVerdict } from "../../core/files.js";
import { matchPatterns } from "../../pack/select/patterns.js";
import { mapCode, type RenderedCodeMap } from "../../queries/map.js";
import { mapFiles, type RenderedFileMap } from "../../queries/tree.js";
import { loadTokenizer } from "../../tokens/tokenizer.js";
import type { RequestContext } from "../request-context.js";
import type { Parsed } from "../requests.js";
import { tokenizerFor } from "./tokenizer-choice.js";

export async function getFileMap(
  context: RequestContext,
  request: Parsed<"fileMap">,
): Promise<RenderedFileMap> {
  const { depth = Number.POSITIVE_INFINITY } = request;
  const tokenizer = tokenizerFor(request, context.settings);
  const selection = context.selection(request);
  const { corpus } = await context.corpus(request);
  if (!request.tokens) return mapFiles(corpus, { selection, depth }, context.run);
  return mapFiles(
    corpus,
    { selection, depth, countTokens: (files) => corpus.tokenCounts(files, tokenizer) },
    context.run,
  );
}

export async function getCodeMap(
  context: RequestContext,
  request: Parsed<"codeMap">,
): Promise<RenderedCodeMap> {
  const { output } = context.settings;
  const { maxTokens: budget = Number.POSITIVE_INFINITY, secrets = output.secrets } = request;
  const packRequest = context.packRequest(request);
  const { corpus } = await context.corpus(request);
  const tokenizer = await loadTokenizer(tokenizerFor(request, context.settings));
  return mapCode(corpus, { ...packRequest, budget, tokenizer, secrets }, context.run);
}

export async function explainPath(context: RequestContext, request: Parsed<"path">): Promise<PathVerdict> {
  const path = toTarget(context.root, request.path);
  const { corpus } = await context.corpus(request);
  const verdict = await corpus.explain({ repo: "", path });
  const file = (await corpus.files()).filter((each) => each.path === path);
  const { patterns, exclude } = context.settings.selection;
  const isOutside = patterns.length > 0 && matchPatterns(file, patterns).size < file.length;
  const setting = matchPatterns(file, exclude).size > 0 ? "exclude" : isOutside && "patterns";
  if (!setting) return verdict;
  return { ...verdict, reason: `included only when named, because of the setting selection.${setting}` };
}
