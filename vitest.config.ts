import { defineConfig } from "vitest/config";

// Tests that start OpenCode or VS Code are heavy, so they run one file at a time, after the rest.
const heavy = ["**/test/**/*.test.ts"];
const ignored = ["**/node_modules/**", ".cache/**", "dist/**"];

export default defineConfig({
  test: {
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
          name: "e2e",
          include: heavy,
          exclude: ignored,
          fileParallelism: false,
          sequence: { groupOrder: 1 },
          testTimeout: 300_000,
          hookTimeout: 900_000,
        },
      },
    ],
  },
});
