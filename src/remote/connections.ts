import { setMaxListeners } from "node:events";
import type { Dispatcher } from "undici";
import { getOrCreate } from "../core/collections.js";
import type { Endpoint } from "./endpoint.js";

const CONNECT_MS = 5_000;

/**
 * A connection that serves one request at a time. undici cannot abort a request that is still connecting, and that
 * socket would keep the process alive, so an abandoned request destroys its whole connection.
 */
export interface Connection {
  dispatcher: Dispatcher;
  /** Returns the connection to the pool. An idle socket does not keep the process alive. */
  release(): void;
  destroy(): Promise<void>;
}

const idle = new Map<string, Connection[]>();

export async function borrowConnection(
  url: URL,
  proxy: URL | undefined,
  tls?: Endpoint["tls"],
): Promise<Connection> {
  const spares = getOrCreate(idle, `${url.origin} ${proxy?.href} ${JSON.stringify(tls)}`, () => []);
  const spare = spares.pop();
  if (spare) return spare;

  // The import is lazy, so that commands without network use start faster. Bun replaces the bare name with a stub.
  const { Agent, Pool, ProxyAgent } = await import("undici/index.js");
  const sockets = new AbortController();
  // Older Node 20 keeps the listener of a closed socket, and would warn after ten reconnections.
  setMaxListeners(0, sockets.signal);
  const connect = { timeout: CONNECT_MS, signal: sockets.signal };
  const dispatcher = proxy
    ? new ProxyAgent({
        uri: proxy.href,
        proxyTls: connect,
        requestTls: tls,
        // Many proxies tunnel to port 443 only.
        proxyTunnel: false,
        clientFactory: (origin, options) => new Pool(origin, { ...options, headersTimeout: CONNECT_MS }),
      })
    : new Agent({ connect: { ...connect, ...tls } });
  const connection: Connection = {
    dispatcher,
    release: () => void spares.push(connection),
    destroy(): Promise<void> {
      const destroyed = dispatcher.destroy();
      sockets.abort();
      return destroyed;
    },
  };
  return connection;
}
