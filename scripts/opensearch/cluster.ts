import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { randomInt } from "node:crypto";
import { once } from "node:events";
import * as fs from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { codeOf, messageOf } from "../../src/core/errors.js";

export interface ClusterOptions {
  nodes?: number;
  heapMB?: number;
  /** The folder of an unpacked OpenSearch, or of a conda environment that has OpenSearch. */
  install?: string;
  /** The zip of a plugin to add, such as k-NN's. */
  plugin?: string;
}

export interface LocalCluster {
  urls: string[];
  hasKnn: boolean;
  /** Ends one node with SIGKILL. */
  kill(node: number): Promise<void>;
  /** Ends all the nodes, and deletes their data. */
  stop(): Promise<void>;
}

/** These ports are below the ephemeral range, where any connection could take a port before its node has started. */
const PORTS = [20_000, 30_000] as const;
const START_MS = 240_000;
/** OpenSearch refuses to run as root. */
const NOBODY = 65_534;

/** A throwaway cluster on loopback, without security. It writes nothing into the install. */
export async function startCluster(options: ClusterOptions = {}): Promise<LocalCluster> {
  const { nodes = 1, heapMB = 512 } = options;
  const { install = process.env.OPENSEARCH_INSTALL, plugin = process.env.OPENSEARCH_PLUGIN } = options;
  const [folder, ports] = [fs.mkdtempSync(join(tmpdir(), "opensearch-")), await freePorts(nodes * 2)];
  const [httpPorts, transportPorts] = [ports.slice(0, nodes), ports.slice(nodes)];
  const children: ChildProcess[] = [];
  const stop = async (): Promise<void> => {
    await Promise.all(children.map(end));
    fs.rmSync(folder, { recursive: true, force: true });
  };
  try {
    const { home, java } = prepareHome(install, plugin, folder);
    // Each node has its own config folder, because nodes that shared a folder would race to create its keystore.
    const configOf = (node: number): string => join(folder, `config-${node}`);
    for (const node of httpPorts.keys()) fs.cpSync(join(home, "config"), configOf(node), { recursive: true });
    const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : undefined;
    if (user) execFileSync("chown", ["-R", `${NOBODY}:${NOBODY}`, folder]);
    const env = { PATH: process.env.PATH, OPENSEARCH_JAVA_OPTS: `-Xms${heapMB}m -Xmx${heapMB}m`, ...java };
    const log = fs.openSync(join(folder, "output"), "a");
    for (const [node, port] of httpPorts.entries()) {
      const settings = {
        "node.name": `node-${node}`,
        "path.data": join(folder, `data-${node}`),
        "path.logs": join(folder, `logs-${node}`),
        "network.host": "127.0.0.1",
        "http.port": port,
        "transport.port": transportPorts[node],
        "discovery.seed_hosts": transportPorts.map((each) => `127.0.0.1:${each}`).join(),
        "cluster.initial_cluster_manager_nodes": httpPorts.map((_, at) => `node-${at}`).join(),
        // A developer's disk is often too full for OpenSearch's default thresholds.
        "cluster.routing.allocation.disk.threshold_enabled": false,
      };
      const args = Object.entries(settings).map(([key, value]) => `-E${key}=${value}`);
      children.push(
        spawn(join(home, "bin/opensearch"), args, {
          cwd: home,
          env: { ...env, OPENSEARCH_PATH_CONF: configOf(node) },
          stdio: ["ignore", log, log],
          ...user,
        }),
      );
    }
    fs.closeSync(log);
    const urls = httpPorts.map((port) => `http://127.0.0.1:${port}`);
    await untilFormed(urls, children, join(folder, "output"));
    const hasKnn = fs.readdirSync(join(home, "plugins")).some((name) => /knn/i.test(name));
    return { urls, hasKnn, kill: (node) => end(children[node] as ChildProcess), stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

function prepareHome(
  install: string | undefined,
  plugin: string | undefined,
  folder: string,
): { home: string; java: NodeJS.ProcessEnv } {
  const places = install ? [resolve(install, "libexec/opensearch"), resolve(install)] : [];
  const source = places.find((place) => fs.existsSync(join(place, "modules")));
  if (!install || !source)
    throw new Error(
      "Set OPENSEARCH_INSTALL to an unpacked OpenSearch, or to DIR after `micromamba create -p DIR -c conda-forge opensearch=3.5`.",
    );
  const home = join(folder, "home");
  for (const name of ["bin", "lib", "modules", "agent", "config", "plugins"])
    if (fs.existsSync(join(source, name)))
      fs.cpSync(join(source, name), join(home, name), { recursive: true, dereference: true });
  for (const name of ["logs", "plugins"]) fs.mkdirSync(join(home, name), { recursive: true });
  // The security plugin is removed, because it would require certificates.
  fs.rmSync(join(home, "plugins/opensearch-security"), { recursive: true, force: true });
  if (plugin) execFileSync("unzip", ["-q", resolve(plugin), "-d", join(home, "plugins", pluginName(plugin))]);
  const jdk = [resolve(install, "lib/jvm"), join(source, "jdk")].find(fs.existsSync) ?? process.env.JAVA_HOME;
  return { home, java: { OPENSEARCH_JAVA_HOME: jdk, OPENSEARCH_TMPDIR: join(home, "logs") } };
}

function pluginName(zip: string): string {
  const descriptor = execFileSync("unzip", ["-p", resolve(zip), "plugin-descriptor.properties"], {
    encoding: "utf8",
  });
  return /^name=([\w-]+)/m.exec(descriptor)?.[1] ?? "plugin";
}

async function freePorts(count: number): Promise<number[]> {
  const ports = new Set<number>();
  while (ports.size < count) {
    const [port, server] = [randomInt(...PORTS), createServer()];
    try {
      await once(server.listen(port, "127.0.0.1"), "listening");
      await once(server.close(), "close");
      ports.add(port);
    } catch (error) {
      if (codeOf(error) !== "EADDRINUSE") throw error;
    }
  }
  return [...ports];
}

async function untilFormed(
  urls: readonly string[],
  children: readonly ChildProcess[],
  log: string,
): Promise<void> {
  const [deadline, query] = [
    Date.now() + START_MS,
    `wait_for_nodes=${urls.length}&timeout=2s&cluster_manager_timeout=2s`,
  ];
  let problem = "";
  while (Date.now() < deadline && !children.some(hasEnded)) {
    try {
      const replies = await Promise.all(urls.map((url) => fetch(`${url}/_cluster/health?${query}`)));
      if (replies.every(({ ok }) => ok)) return;
      problem = "the nodes have not found each other";
    } catch (error) {
      problem = messageOf(error);
    }
    await setTimeout(500);
  }
  throw new Error(
    `OpenSearch did not start (${problem}). Its output ends:\n${fs.readFileSync(log, "utf8").slice(-6000)}`,
  );
}

function hasEnded({ exitCode, signalCode }: ChildProcess): boolean {
  return exitCode !== null || signalCode !== null;
}

async function end(child: ChildProcess): Promise<void> {
  if (hasEnded(child)) return;
  child.kill("SIGKILL");
  await once(child, "exit");
}
