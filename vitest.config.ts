import { defineConfig } from "vitest/config";
import { failureList } from "./scripts/testing/failure-list.ts";

// Tests that start an agent or VS Code are heavy, so they run after the rest.
const heavy = ["**/test/**/*.test.ts"];
// An agent spends much of its time waiting, so two can run at once. VS Code and builds need the machine to themselves.
const agents = ["plugin-shim/test/*.test.ts", "wasm/command/test/*.test.ts"];
const patient = { testTimeout: 300_000, hookTimeout: 900_000 };
const ignored = ["**/node_modules/**", ".cache/**", "dist/**"];

export default defineConfig({
  test: {
    reporters: ["default", failureList],
    projects: [
      {
        test: {
          name: "unit",
          include: ["**/*.test.ts"],
          exclude: [...ignored, ...heavy],
          testTimeout: 120_000,
          hookTimeout: 300_000,
        },
      },
      {
        test: {
          name: "agents",
          include: agents,
          exclude: ignored,
          maxWorkers: 2,
          sequence: { groupOrder: 1 },
          ...patient,
        },
      },
      {
        test: {
          name: "e2e",
          include: heavy,
          exclude: [...ignored, ...agents],
          fileParallelism: false,
          sequence: { groupOrder: 2 },
          ...patient,
        },
      },
    ],
  },
});
