import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
import type { Status } from "../../src/index.js";
import type { Answering } from "../answers.js";
import type { Build } from "../build.js";

/** The built `repobrief serve`, in a process of its own, as a client sees it. */
export class Server {
  private constructor(
    private readonly child: ChildProcess,
    readonly url: string,
    private readonly token: string,
  ) {}

  static async start(build: Build, root: string): Promise<Server> {
    const child = spawn(
      process.execPath,
      [build.command, "serve", root, "--port", "0", "--json", "--quiet"],
      {
        env: { ...process.env, ...build.env },
        stdio: ["ignore", "pipe", "inherit"],
      },
    );
    process.once("exit", () => child.kill());
    for await (const line of createInterface(child.stdout)) {
      const { url, token, error } = JSON.parse(line);
      if (error) throw new Error(error.message);
      return new Server(child, url, token);
    }
    throw new Error("The server ended before it listened.");
  }

  async fetch(path: string, body?: object): Promise<Response> {
    const response = await fetch(this.url + path, {
      method: body ? "POST" : "GET",
      headers: { authorization: `Bearer ${this.token}` },
      body: body && JSON.stringify(body),
    });
    if (!response.ok) throw new Error(`${path} gave ${response.status}: ${await response.text()}`);
    return response;
  }

  async call<Reply>(route: string, body?: object): Promise<Reply> {
    return (await (await this.fetch(`/api/context/${route}`, body)).json()) as Reply;
  }

  get answering(): Answering {
    return {
      codeMap: () => this.call("code-map", {}),
      refs: (request) => this.call("refs", request),
      search: (request) => this.call("search", request),
      grep: (request) => this.call("grep", request),
    };
  }

  /** In megabytes. */
  async memory(): Promise<{ process: number; heap: number }> {
    const text = await (await this.fetch("/metrics")).text();
    const megabytesOf = (name: string): number =>
      Number(new RegExp(`^${name} (\\d+)`, "m").exec(text)?.[1]) / 1024 ** 2;
    return {
      process: megabytesOf("process_resident_memory_bytes"),
      heap: megabytesOf("repobrief_heap_bytes"),
    };
  }

  /** Waits until the background has nothing left to do. */
  async settled(): Promise<Status> {
    // A server can report a current index just before it starts its warm-up, so one report is not enough.
    for (let idleReports = 0; ; ) {
      await setTimeout(1500);
      const status = await this.call<Status>("status");
      const { state, watch, vectors } = status;
      if (vectors.problem) throw new Error(vectors.problem);
      const isIdle = state === "current" && !watch.isIndexing && /^(off|complete)$/.test(vectors.state);
      idleReports = isIdle ? idleReports + 1 : 0;
      if (idleReports === 2) return status;
    }
  }

  async stop(): Promise<void> {
    if (this.child.kill()) await once(this.child, "exit");
  }
}
