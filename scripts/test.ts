// Usage: npm test [-- STEP...]

import { existsSync } from "node:fs";
import { join } from "node:path";
import { plainGo } from "./lib/bundle.ts";
import { buildNative } from "./lib/native.ts";
import { Failure, packageProgram, root, run, runSteps } from "./lib/programs.ts";
import { targets } from "./lib/targets.ts";
import { withTestPrograms } from "./lib/test-programs.ts";

const golangciVersion = "v2.12.2";

// Not "./...": npm packages under node_modules may hold Go files.
const goFolders = ["core", "predicate", "wasm"].filter((folder) => existsSync(join(root, folder)));
const goPackages = goFolders.map((folder) => `./${folder}/...`);

/** The packages that exist only inside a module, which a native check does not see. */
const modulePackages = ["./wasm/guest", "./wasm/internal/port", "./wasm/internal/conformance/probe"];
/** With the build's settings, the checks find its packages in Go's cache and do not compile them again. */
const native = { env: { ...plainGo, GOFLAGS: `${plainGo.GOFLAGS} -trimpath`, CGO_ENABLED: "0" } };
const wasip1 = { env: { ...native.env, GOOS: "wasip1", GOARCH: "wasm" } };

/** `go install` with a version leaves go.mod alone. */
function golangciLint(): string {
  const folder = join(root, ".cache", `golangci-lint-${golangciVersion}`);
  const program = join(folder, process.platform === "win32" ? "golangci-lint.exe" : "golangci-lint");
  if (!existsSync(program)) {
    console.error(`Building golangci-lint ${golangciVersion}. This takes a few minutes, once.`);
    // It cannot read code for a newer Go than built it, so it gets the toolchain that go.mod selects.
    const GOTOOLCHAIN = run(["go", "env", "GOVERSION"], { capture: true }).split(/\s/)[0] ?? "";
    const env = { ...native.env, GOBIN: folder, GOTOOLCHAIN };
    run(["go", "install", `github.com/golangci/golangci-lint/v2/cmd/golangci-lint@${golangciVersion}`], { env });
  }
  return program;
}

const steps: Record<string, () => unknown> = {
  async build() {
    for (const target of Object.values(targets)) await target();
  },
  gofmt() {
    const untidy = run(["gofmt", "-l", ...goFolders], { capture: true });
    if (untidy) throw new Failure(`run gofmt -w on:\n${untidy}`);
  },
  vet() {
    run(["go", "vet", ...goPackages], native);
    run(["go", "vet", ...modulePackages], wasip1);
  },
  cross() {
    for (const platform of ["win32", "darwin"])
      buildNative({ platform, arch: "arm64" }, join(root, ".cache", platform));
  },
  golangci() {
    const lint = [golangciLint(), "run", "--allow-parallel-runners"];
    run([...lint, ...goPackages], native);
    run([...lint, ...modulePackages], wasip1);
  },
  biome: () => run([...packageProgram("@biomejs/biome", "biome"), "check", "--error-on-warnings"]),
  tsc: () => run(packageProgram("typescript", "tsc")),
  go: () => run(["go", "test", "-timeout", "30m", ...goPackages], { env: { ...native.env, ...withTestPrograms() } }),
  budgets: () => run(["go", "test", "-tags", "tinybudgets", "./wasm/internal/model"], native),
  vitest: () => run([...packageProgram("vitest", "vitest"), "run"]),
};

await runSteps(steps, (name) => name === "build");
