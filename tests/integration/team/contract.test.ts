import { existsSync } from "node:fs";
import { retrieverContract } from "../../retrieve/contract.js";
import { newService } from "../../support/workspace.js";
import { useTeam } from "./helpers.js";

const names = new Map();
const plain = (path) => path.replace(/^.*:\//, "");

// It is asked from inside the workspace, for its open files and settings. All that is committed comes from the cluster.
retrieverContract({
  newService() {
    useTeam();
    return newService();
  },
  async search(workspace, query, request = {}, given?) {
    useTeam();
    const service = given ?? newService();
    if (!existsSync(workspace.at(".git"))) {
      workspace.git("init", "-q");
      workspace.commit();
    }
    const repo = names.get(workspace) ?? `docs/tests-${names.size}`;
    names.set(workspace, repo);
    await service.pushToTeam(workspace.root, { repo });
    const found = await service.search(workspace.root, { query, repos: [repo], ...request });
    return {
      ...found,
      commits: found.commits.map((commit) => ({ ...commit, paths: commit.paths.map(plain) })),
    };
  },
});
