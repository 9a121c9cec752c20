import { httpUrl, isLoopback, variable } from "./endpoint.js";

/** The proxy that the environment names for a URL. Node 20 reads none of these variables itself. */
export function proxyFor(url: URL): URL | undefined {
  const name = url.protocol === "https:" ? "HTTPS_PROXY" : "HTTP_PROXY";
  const proxy = variable(name.toLowerCase(), name);
  if (!proxy || isLoopback(url) || isExempt(url)) return undefined;
  return httpUrl(proxy.includes("://") ? proxy : `http://${proxy}`, `The variable ${name}`);
}

function isExempt(url: URL): boolean {
  const host = url.hostname.replace(/^\[|\]$/g, "");
  const port = url.port || (url.protocol === "https:" ? "443" : "80");
  const entries =
    variable("no_proxy", "NO_PROXY")
      ?.toLowerCase()
      .match(/[^\s,]+/g) ?? [];
  return entries.some((entry) => {
    // A bare IPv6 address matches neither form, and is a name as a whole.
    const parts = /^\[(.+)\](?::(\d+))?$/.exec(entry) ?? /^([^:]+):(\d+)$/.exec(entry);
    const name = (parts?.[1] ?? entry).replace(/^\*?\./, "");
    return (parts?.[2] ?? port) === port && (name === "*" || host === name || host.endsWith(`.${name}`));
  });
}
