import { httpUrl, readEnv } from "./endpoint.js";

export const PUBLIC_HOST = "github.com";
export const PUBLIC_HINT = `For ${PUBLIC_HOST}, set REPOBRIEF_GITHUB_URL to https://api.${PUBLIC_HOST}, and GH_TOKEN to its token.`;

/** Returns the URL of the GitHub API that the environment names, without a trailing slash. */
export function githubApi(): string {
  const given = readEnv("REPOBRIEF_GITHUB_URL", "GITHUB_API_URL") ?? `https://api.${PUBLIC_HOST}`;
  const { origin, pathname } = httpUrl(given, "REPOBRIEF_GITHUB_URL");
  return origin + pathname.replace(/\/+$/, "");
}

/** Normalises a host name. An alias in ssh's settings is often written like `github.com-work`. */
export function normaliseHost(host: string): string {
  return /^(www\.|ssh\.)?github\.com(-[\w-]+)?$/i.test(host) ? PUBLIC_HOST : host.toLowerCase();
}

export function hostOfUrl(url: string | undefined): string | undefined {
  return url && URL.canParse(url) ? normaliseHost(new URL(url).hostname) : undefined;
}

/**
 * Whether the configured API may serve this host's repositories. An API that is not recognisably GitHub Enterprise may
 * be a proxy of the public API.
 */
export function isGithubHost(host: string): boolean {
  const { hostname, pathname } = new URL(githubApi());
  const isEnterprise = pathname.endsWith("/api/v3") || hostname.endsWith(".ghe.com");
  // An alias such as `github-work` can stand for any host.
  if (/^github(-[\w-]+)?$/i.test(host) || host.toLowerCase() === hostname.replace(/^api\./, "")) return true;
  return normaliseHost(host) === PUBLIC_HOST && !isEnterprise;
}
