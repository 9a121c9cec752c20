import { setTimeout } from "node:timers/promises";
import { maxOf } from "../../src/core/collections.js";
import type { GrepResult } from "../../src/index.js";
import { median, type Row } from "../measure.js";
import { rowOf } from "./latency.js";
import type { Server } from "./server.js";

/** Each is asked once, since a repeated one finds its files in memory. */
const QUESTIONS =
  `where is the hash table resized|how are timers scheduled and cancelled|parse the header of a compressed file
check permissions before opening a file|how does the garbage collector mark objects|verify a certificate chain
escape html in templates|convert a float to a string|resolve a host name with dns|download a module from the proxy
allocate registers for a function|read a tar archive|wait for a child process to exit|sort a slice in place
decode base64 with padding|grow the stack of a thread|match a regular expression|format a time zone offset
limit the size of a request body|encode a struct as json|walk a directory tree|generate a random prime
inline small functions|handle a signal|set a deadline on a socket|multiply big integers|scan rows from a database
load debug symbols|compute a checksum|lock a mutex|parse command line flags|decode a png image
map memory from the operating system|type check generic constraints|write a cpu profile|follow http redirects
normalize unicode text|link object files|run tests in parallel|flush a buffered writer`.split(/[|\n]/);
const NAMED_FILES = 100;
/** The server rests after two minutes, and the memory goes back at the next full collection. */
const IDLE_MS = 165_000;

/** Latency and memory of a server that has indexed everything. */
export async function* measureRequests(
  server: Server,
  paths: readonly string[],
  literal: string,
): AsyncGenerator<Row> {
  const samples: Awaited<ReturnType<Server["memory"]>>[] = [];
  const timeAll = async (route: string, bodies: readonly object[]): Promise<number[]> => {
    const times: number[] = [];
    for (const body of bodies) {
      const start = performance.now();
      await server.call(route, body);
      times.push(performance.now() - start);
      samples.push(await server.memory());
    }
    return times;
  };
  yield rowOf(
    "Server search",
    await timeAll(
      "search",
      QUESTIONS.map((query) => ({ query })),
    ),
  );
  const tasks = QUESTIONS.map((question) => ({ task: `add a test: ${question}`, maxTokens: 32_000 }));
  yield rowOf("Server pack for a task", await timeAll("generate", tasks));

  const step = Math.max(1, Math.floor(paths.length / NAMED_FILES));
  const files = paths.filter((_, at) => at % step === 0).slice(0, NAMED_FILES);
  const [first = 0, ...named] = await timeAll("generate", Array(12).fill({ files, maxTokens: 32_000 }));
  yield {
    name: `Server pack of ${files.length} files`,
    value: median(named),
    unit: "ms",
    note: `the first took ${Math.round(first)}`,
  };

  const { matches, candidateFiles } = await server.call<GrepResult>("grep", { pattern: literal });
  const greps = await timeAll("grep", Array(11).fill({ pattern: literal }));
  yield {
    name: "Server grep",
    value: median(greps),
    unit: "ms",
    note: `${matches.length} lines, ${candidateFiles} files read`,
  };

  const heaps = samples.map(({ heap }) => heap);
  yield {
    name: "Server heap, busy",
    value: median(heaps),
    unit: "MB",
    note: `most ${Math.round(maxOf(heaps))}`,
  };
  yield {
    name: "Server process, busy",
    value: maxOf(samples.map((each) => each.process)),
    unit: "MB",
    note: "the most",
  };
}

export async function measureIdle(server: Server): Promise<Row[]> {
  await setTimeout(IDLE_MS);
  const idle = await server.memory();
  return [
    { name: "Server heap, idle", value: idle.heap, unit: "MB" },
    { name: "Server process, idle", value: idle.process, unit: "MB" },
  ];
}
