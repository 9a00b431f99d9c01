// What `npm run build` puts in dist/.

import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type BuildOptions, build } from "esbuild";
import { buildExtension } from "../../extension/build.ts";
import { root, run } from "./programs.ts";

/** Builds a Go main package as a module. wasm/internal/moduletest passes the same flags. */
export function buildModule(pkg: string, output: string): void {
  const flags = ["-buildmode=c-shared", "-buildvcs=false", "-trimpath", "-ldflags=-s -w"];
  run(["go", "build", ...flags, "-o", output, pkg], { env: { GOOS: "wasip1", GOARCH: "wasm" } });
}

/** Bundles one entry point. An unchanged file is left alone, and a changed one is replaced whole. */
export async function bundle(entry: string, output: string, options: BuildOptions): Promise<void> {
  const { outputFiles } = await build({
    absWorkingDir: root,
    entryPoints: [entry],
    outfile: output,
    bundle: true,
    platform: "node",
    target: "node20",
    mainFields: ["module", "main"],
    ...options,
    write: false,
  });
  for (const { path, contents, text } of outputFiles) {
    if (existsSync(path) && readFileSync(path).equals(contents)) continue;
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(`${path}.${process.pid}`, contents, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
    renameSync(`${path}.${process.pid}`, path);
  }
}

/**
 * The bin is an ES module with a CommonJS body. Importing node:fs would load
 * all its streams and promises, and every import would load before the first
 * line runs; `require` loads only what the command at hand uses.
 */
const quickStart: BuildOptions = {
  format: "cjs",
  define: { "import.meta.url": "bundleUrl" },
  banner: {
    js: [
      'import { createRequire } from "node:module";',
      "const bundleUrl = import.meta.url;",
      "const require = createRequire(bundleUrl);",
    ].join("\n"),
  },
};

export const targets: Record<string, () => unknown> = {
  wasm: () => buildModule("./wasm/guest", join("dist", "tracelet.wasm")),
  js: () =>
    Promise.all([
      bundle("wasm/js/bin.ts", "dist/tracelet.js", quickStart),
      bundle("wasm/js/worker.ts", "dist/worker.cjs", { format: "cjs" }),
    ]),
  plugin: () => bundle("plugin-shim/src/plugin.ts", "dist/plugin.js", { format: "esm" }),
  extension: buildExtension,
};
