// The native builds of the command.

import { existsSync, readdirSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { nativePath, type System } from "../../wasm/command/native.ts";
import { plainGo } from "./bundle.ts";
import { root, run } from "./programs.ts";

const GO_NAMES: Record<string, string> = { win32: "windows", x64: "amd64" };

/** The systems that a tarball has a build for. Any other runs the module. */
export const SYSTEMS: System[] = ["linux", "darwin", "win32"].flatMap((platform) =>
  ["x64", "arm64"].map((arch) => ({ platform, arch })),
);

/** Without cgo the program is static, so one Linux build serves glibc and musl. */
export function goEnvFor({ platform, arch }: System): Record<string, string> {
  const baseline = { CGO_ENABLED: "0", GOAMD64: "v1", GOARM64: "v8.0" };
  return { ...plainGo, ...baseline, GOOS: GO_NAMES[platform] ?? platform, GOARCH: GO_NAMES[arch] ?? arch };
}

export function buildNative(system: System, output: string): void {
  run(["go", "build", "-trimpath", "-ldflags=-s -w", "-o", output, "./core/cmd/tracelet"], { env: goEnvFor(system) });
}

/** Builds for every system when npm is making a tarball, and otherwise for this one. No build of older sources stays. */
export function buildNatives(): void {
  const { npm_command: command = "", npm_config_ignore_scripts: unasked } = process.env;
  // Some versions of npm run this script even when told to run none.
  const packing = ["pack", "publish"].includes(command) && unasked !== "true";
  const dist = join(root, "dist");
  const wanted = SYSTEMS.filter((system) => packing || nativePath(dist, system) === nativePath(dist));
  const kept = wanted.map((system) => basename(dirname(nativePath(dist, system))));
  const folder = join(dist, "native");
  for (const name of existsSync(folder) ? readdirSync(folder) : []) {
    if (!kept.includes(name)) rmSync(join(folder, name), { recursive: true });
  }
  for (const system of wanted) buildNative(system, nativePath(dist, system));
}
