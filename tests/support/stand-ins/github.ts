import { createHash } from "node:crypto";
import { onTestFinished, vi } from "vitest";
import { standIn } from "./server.js";

/** GitHub's issues API for `shop/web`, from its documentation. `issues` may be changed as it runs. GitHub Enterprise Server has it below `/api/v3`. */
export async function github(issues, base = "") {
  const server = await standIn(({ path, headers }) => {
    const { pathname, searchParams: query } = new URL(path.slice(base.length), "http://localhost");
    const [, number, comments] = /^\/repos\/shop\/web\/issues\/(\d+)(\/comments)?$/.exec(pathname) ?? [];
    const one = issues.find((issue) => issue.number === Number(number));
    if (one) return { body: comments ? one.thread : { ...one, comments: one.thread?.length ?? 0 } };
    if (!/^\/(repos\/shop\/web|repositories\/1)\/issues$/.test(pathname))
      return { status: 404, body: { message: "Not Found" } };
    const all = issues
      .filter(
        ({ state, updated_at }) =>
          (query.get("state") === "all" || state === "open") && updated_at >= (query.get("since") ?? ""),
      )
      .sort((a, b) => b.updated_at.localeCompare(a.updated_at));
    const [start, size] = [Number(query.get("after")), Math.min(100, Number(query.get("per_page") ?? 30))];
    const body = all.slice(start, start + size);
    const etag = `W/"${createHash("sha1")
      .update(JSON.stringify([path, body]))
      .digest("hex")}"`;
    if (headers["if-none-match"] === etag) return { status: 304 };
    // The next page has another path and a cursor, so it cannot be built by hand.
    query.set("after", `${start + size}`);
    const link = start + size < all.length && {
      link: `<${server.url}${base}/repositories/1/issues?${query}>; rel="next"`,
    };
    return { body, headers: { etag, ...link } };
  });
  vi.stubEnv("REPOBRIEF_GITHUB_URL", server.url + base);
  vi.stubEnv("GH_TOKEN", "made-up-token");
  onTestFinished(() => void vi.unstubAllEnvs());
  return server;
}
