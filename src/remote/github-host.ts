import { httpUrl, variable } from "./endpoint.js";

export const PUBLIC_HOST = "github.com";
export const PUBLIC_HINT = `For ${PUBLIC_HOST}, set REPOBRIEF_GITHUB_URL to https://api.${PUBLIC_HOST}, and GH_TOKEN to its token.`;

/** The API that the environment names, without a last slash. */
export function githubApi(): string {
  const given = variable("REPOBRIEF_GITHUB_URL", "GITHUB_API_URL") ?? `https://api.${PUBLIC_HOST}`;
  const { origin, pathname } = httpUrl(given, "REPOBRIEF_GITHUB_URL");
  return origin + pathname.replace(/\/+$/, "");
}

/** Gives one spelling of a host. An alias in ssh's settings is often `github.com-work`. */
export function usualHost(host: string): string {
  return /^(www\.|ssh\.)?github\.com(-[\w-]+)?$/i.test(host) ? PUBLIC_HOST : host.toLowerCase();
}

export function hostOfUrl(url: string | undefined): string | undefined {
  return url && URL.canParse(url) ? usualHost(new URL(url).hostname) : undefined;
}

/** Whether the API may serve the repositories of this host. An API of no known shape may be a proxy of the public one. */
export function isGithubHost(host: string): boolean {
  const { hostname, pathname } = new URL(githubApi());
  const isEnterprise = pathname.endsWith("/api/v3") || hostname.endsWith(".ghe.com");
  // An alias such as `github-work` can stand for any host.
  if (/^github(-[\w-]+)?$/i.test(host) || host.toLowerCase() === hostname.replace(/^api\./, "")) return true;
  return usualHost(host) === PUBLIC_HOST && !isEnterprise;
}
