import { expectOk } from "../../remote/http.js";
import { RemoteError } from "../../remote/remote-error.js";
import type { HubCache } from "./hub-cache.js";
import { download } from "./hub-download.js";
import type { Pin } from "./hub-pins.js";
import { requestHubFile } from "./hub-request.js";
import type { ModelFiles } from "./model-files.js";

/** The files of a pinned model, whose commit and hashes are known in advance. */
export function pinnedFiles(model: string, { commit, files }: Pin, cache: HubCache): ModelFiles {
  return {
    name: model,
    revision: () => commit,
    async find(file, run, checks = "hash"): Promise<string | undefined> {
      const known = Object.hasOwn(files, file) ? files[file] : undefined;
      if (!known) return undefined;
      const path = cache.pathOf(commit, file);
      if (await cache.hasIntactFile(path, known, checks, run)) return path;

      const hint = `Try again, or set HF_ENDPOINT to a hub that has the model's commit ${commit}.`;
      const fetchAt = (revision: string): Promise<void> =>
        requestHubFile({ model, revision, file }, run, async (reply) => {
          await expectOk(reply.endpoint, reply);
          await cache.create(path, (temporary) => download(reply, temporary, { file, known, hint }, run));
        });
      try {
        await fetchAt(commit);
      } catch (error) {
        if (!(error instanceof RemoteError && [403, 404].includes(error.reply.status ?? 0))) throw error;
        // Some mirrors keep only the main branch. The hash check shows whether its file is the same.
        await fetchAt("main");
      }
      return path;
    },
  };
}
