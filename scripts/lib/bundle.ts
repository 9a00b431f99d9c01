// Turning Go and TypeScript sources into the files that ship.

import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, relative, resolve } from "node:path";
import { type BuildOptions, build } from "esbuild";
import { root, run } from "./programs.ts";

/**
 * Overrules what a user has set for other Go projects, so that everyone builds the same module.
 * No value is empty, since Go would then take the one from `go env -w`.
 */
export const plainGo = { GOFLAGS: "-buildvcs=false", GOWORK: "off", GO111MODULE: "on" };

/** Builds a Go main package as a module. */
export function buildModule(pkg: string, output: string): void {
  const host = run(["go", "env", "GOHOSTOS", "GOHOSTARCH"], { capture: true, env: plainGo });
  const [GOOS = "", GOARCH = ""] = host.split(/\s+/);
  const env = { ...plainGo, GOOS, GOARCH, CGO_ENABLED: "0" };
  run(["go", "run", "./wasm/internal/build/cmd", pkg, relative(root, resolve(root, output))], { env });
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
