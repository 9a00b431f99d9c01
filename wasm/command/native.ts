// The native build of the command, where the package has one for this system.

import { spawn } from "node:child_process";
import { accessSync, constants, statSync } from "node:fs";
import { join } from "node:path";

/** A system, in Node's words. */
export interface System {
  platform: string;
  arch: string;
}

/** Where a system's build lies, given the package's dist folder. */
export function nativePath(dist: string, { platform, arch }: System = process): string {
  return join(dist, "native", `${platform}-${arch}`, platform === "win32" ? "tracelet.exe" : "tracelet");
}

/** This system's build, unless the package lacks it or the user has turned it off. */
export function findNative(dist: string, env: NodeJS.ProcessEnv): string | undefined {
  return env.TRACELET_NATIVE !== "0" && isProgram(nativePath(dist)) ? nativePath(dist) : undefined;
}

export function isProgram(program: string): boolean {
  try {
    accessSync(program, constants.X_OK);
    return statSync(program).isFile();
  } catch {
    return false;
  }
}

/** Runs it on this process's streams, and gives its exit status or the signal that ended it. It rejects if it does not start. */
export function runNative(program: string, args: string[]): Promise<number | NodeJS.Signals> {
  return new Promise((resolve, reject) => {
    // The child ends when this pipe closes, so whatever kills this process kills both. Windows sees to that by itself.
    const lifeline = process.platform !== "win32";
    spawn(program, args, {
      stdio: [0, 1, 2, lifeline ? "pipe" : "ignore"],
      env: lifeline ? { ...process.env, TRACELET_LIFELINE: "1" } : process.env,
    })
      .once("error", reject)
      .once("exit", (status, signal) => resolve(signal ?? status ?? 1));
  });
}
