import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

// The limits only catch hangs: speed is measured in bench/.
const common = {
  testTimeout: 120_000,
  hookTimeout: 120_000,
  setupFiles: ["tests/support/setup.ts", "tests/support/shared-parsers.ts"],
};

/** Loading the source again for each file would take longer than many of the tests. */
const sharing = { ...common, isolate: false };

/** Each of these gets a process of its own. */
const ISOLATED = [
  // They replace modules.
  "tests/{indexer/pool,models/hub-cache,models/hub-files,outline/languages}.test.ts",
  // They try the limits of the engine, or of the environment.
  "tests/{config,core,fuzz,text}/*.test.ts",
  // They start git often, which takes many times longer from a process that has grown.
  "tests/{briefs,builders,promises,service,workspace}/*.test.ts",
];

export default defineConfig({
  test: {
    // The default leaves a core free, which is half of a small machine.
    maxWorkers: availableParallelism(),
    projects: [
      {
        test: {
          name: "unit",
          include: ["tests/**/*.test.ts"],
          exclude: ["tests/integration/**", ...ISOLATED],
          ...sharing,
        },
      },
      { test: { name: "isolated", include: ISOLATED, ...common } },
      {
        test: {
          name: "integration",
          include: ["tests/integration/**/*.test.ts"],
          exclude: ["tests/integration/team/**"],
          ...sharing,
        },
      },
      {
        test: {
          name: "team",
          include: ["tests/integration/team/**/*.test.ts"],
          globalSetup: ["tests/integration/team/start.ts"],
          ...sharing,
        },
      },
    ],
    coverage: {
      include: ["src/**/*.ts"],
      reporter: ["text-summary"],
      thresholds: { lines: 90, statements: 80, functions: 80, branches: 80 },
    },
  },
});
