import { setTimeout } from "node:timers/promises";

await setTimeout(1500);
await import("./thread-worker.mjs");
