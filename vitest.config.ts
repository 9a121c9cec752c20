import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

// The limits only catch hangs: speed is measured in bench/.
const common = { testTimeout: 120_000, hookTimeout: 120_000, setupFiles: ["tests/support/setup.ts"] };

export default defineConfig({
  test: {
    // The default leaves a core free, which is half of a small machine.
    maxWorkers: availableParallelism(),
    projects: [
      {
        test: { name: "unit", include: ["tests/**/*.test.ts"], exclude: ["tests/integration/**"], ...common },
      },
      {
        test: {
          name: "integration",
          include: ["tests/integration/**/*.test.ts"],
          exclude: ["tests/integration/team/**"],
          ...common,
        },
      },
      {
        test: {
          name: "team",
          include: ["tests/integration/team/**/*.test.ts"],
          globalSetup: ["tests/integration/team/start.ts"],
          ...common,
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
