import { toTarget } from "../../config/real-path.js";
import { type FileText, readFile } from "../../queries/file.js";
import { type Listing, listFolder } from "../../queries/folder.js";
import { ON_DISK, type RequestContext } from "../request-context.js";
import type { Parsed } from "../requests.js";
import { tokenizerFor } from "./tokenizer-choice.js";

export async function getFolder(context: RequestContext, request: Parsed<"folder">): Promise<Listing> {
  const { path = "", find = "" } = request;
  const tokenizer = tokenizerFor(request, context.settings);
  const { corpus } = await context.corpus(ON_DISK);
  return listFolder(corpus, {
    path: toTarget(context.root, path),
    find,
    countTokens: (files) => corpus.tokenCounts(files, tokenizer),
  });
}

export async function getFile(context: RequestContext, request: Parsed<"file">): Promise<FileText> {
  const { secrets = context.settings.output.secrets } = request;
  const { corpus } = await context.corpus(request);
  return readFile(corpus, toTarget(context.root, request.path), secrets, context.run);
}
