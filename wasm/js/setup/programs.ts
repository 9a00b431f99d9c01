// Finding and running the user's programs.

import { spawnSync } from "node:child_process";
import { accessSync, constants, statSync } from "node:fs";
import { join } from "node:path";
import { programFolders } from "../windows.ts";

const windows = process.platform === "win32";
const timeoutSeconds = 120;

/** Looks on PATH. Relative entries are passed over: they would run a file of whatever repository we are in. */
export function findProgram(name: string, env: NodeJS.ProcessEnv): string | undefined {
  const endings = windows ? [".exe", ".cmd", ".bat"] : [""];
  return programFolders(env)
    .flatMap((folder) => endings.map((ending) => join(folder, name + ending)))
    .find(isProgram);
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** Returns a program's output, or throws with the program's own last words. */
export function runProgram(program: string, args: string[], env: NodeJS.ProcessEnv): string {
  // Only cmd.exe runs a batch file. No Windows path holds a double quote.
  const batch = windows && /\.(cmd|bat)$/i.test(program);
  const line = [program, ...args].map((word) => `"${word}"`).join(" ");
  const { error, status, signal, stdout, stderr } = spawnSync(batch ? line : program, batch ? [] : args, {
    env,
    shell: batch,
    encoding: "utf8",
    stdio: ["ignore", "pipe", "pipe"],
    timeout: timeoutSeconds * 1000,
    windowsHide: true,
  });
  if (status === 0) return stdout;
  const lastWords = (): string => (stderr.trim() || stdout.trim()).split(/\r?\n/).slice(-3).join(" ");
  const timedOut = (error as NodeJS.ErrnoException | undefined)?.code === "ETIMEDOUT";
  const cause = timedOut
    ? `no answer in ${timeoutSeconds} s`
    : (error?.message ?? (lastWords() || (signal ?? `exit status ${status}`)));
  throw new Error(`${program} ${args[0]} failed: ${cause}`);
}
