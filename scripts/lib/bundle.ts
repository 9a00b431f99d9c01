// Turning Go and TypeScript sources into the files that ship.

import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { type BuildOptions, build } from "esbuild";
import { root, run } from "./programs.ts";

/** Builds a Go main package as a module. wasm/internal/moduletest passes the same flags. */
export function buildModule(pkg: string, output: string): void {
  const flags = ["-buildmode=c-shared", "-buildvcs=false", "-trimpath", "-ldflags=-s -w"];
  run(["go", "build", ...flags, "-o", output, pkg], { env: { GOOS: "wasip1", GOARCH: "wasm" } });
}

export const forNode: BuildOptions = {
  absWorkingDir: root,
  bundle: true,
  platform: "node",
  target: "node20",
  mainFields: ["module", "main"],
};

/** Bundles one entry point. An unchanged file is left alone, and a changed one is replaced whole. */
export async function bundle(entry: string, output: string, options: BuildOptions): Promise<void> {
  const { outputFiles } = await build({
    ...forNode,
    entryPoints: [entry],
    outfile: output,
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
