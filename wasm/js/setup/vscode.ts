// The VS Code extension as a target of the set-up, handled through the `code` command.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { findProgram, runProgram } from "./programs.ts";
import { type Context, type Finding, reinstall, runInstall, SetupError, type Target } from "./target.ts";

const name = "VS Code extension";
export const extensionId: string = "tracelet.tracelet";

export const vsCode: Target = {
  name,

  install({ dist, env }: Context): Finding[] {
    const code = findProgram("code", env);
    if (!code) return [withoutCode(byHand(dist))];
    if (!existsSync(vsix(dist))) throw new SetupError(`${vsix(dist)} is missing`, reinstall);
    // Without --force, code refuses to go back to an older version.
    runProgram(code, ["--install-extension", vsix(dist), "--force"], env);
    // Some builds of code exit 0 after a failure.
    const version = installedVersion(code, env);
    if (!version) throw new SetupError(`${code} did not install it`, byHand(dist));
    return [{ name, status: "ok", detail: `installed ${version}; reload open windows to load it` }];
  },

  uninstall({ env }: Context): Finding[] {
    const code = findProgram("code", env);
    const fix = "If it is installed, remove Tracelet in the Extensions view.";
    if (!code) return [withoutCode(fix)];
    if (!installedVersion(code, env)) return [{ name, status: "ok", detail: "was not installed" }];
    runProgram(code, ["--uninstall-extension", extensionId], env);
    if (installedVersion(code, env)) throw new SetupError(`${code} did not remove it`, fix);
    return [{ name, status: "ok", detail: "removed" }];
  },

  check({ dist, env, version }: Context): Finding[] {
    const code = findProgram("code", env);
    if (!code) return [withoutCode(byHand(dist))];
    const installed = installedVersion(code, env);
    if (!installed) return [{ name, status: "broken", detail: "not installed", fix: runInstall }];
    if (installed === version) return [{ name, status: "ok", detail: installed }];
    return [{ name, status: "warning", detail: `${installed}, but this command is ${version}`, fix: runInstall }];
  },
};

function installedVersion(code: string, env: NodeJS.ProcessEnv): string | undefined {
  return runProgram(code, ["--list-extensions", "--show-versions"], env)
    .split("\n")
    .map((line) => line.trim().split("@"))
    .find(([id]) => id?.toLowerCase() === extensionId)?.[1];
}

function vsix(dist: string): string {
  return join(dist, "tracelet.vsix");
}

function byHand(dist: string): string {
  return `In VS Code, run "Extensions: Install from VSIX" and choose ${vsix(dist)}`;
}

function withoutCode(fix: string): Finding {
  return { name, status: "skipped", detail: "code is not on PATH", fix };
}
