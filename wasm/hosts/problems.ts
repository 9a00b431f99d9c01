// The log of what went wrong while an agent worked. core/internal/problems reads it, and writes most of it.

import { appendFileSync, mkdirSync, readFileSync, statSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";

const MAX_LOG = 64 << 10;
const DAY_MS = 24 * 60 * 60 * 1000;

/** Each line of the file starts with its time. */
export function problemLog(env: NodeJS.ProcessEnv): string | undefined {
  const home = process.platform === "win32" ? env.USERPROFILE || env.HOME : env.HOME || env.USERPROFILE;
  const named = env.XDG_STATE_HOME;
  const folder = named && isAbsolute(named) ? named : home && join(home, ".local", "state");
  return folder ? join(folder, "tracelet", "hooks.log") : undefined;
}

/** Adds a problem unless the last day's has it already, and returns false if so. It never throws. */
export function logProblem(problem: string, env: NodeJS.ProcessEnv = process.env): boolean {
  const text = ` ${problem.replace(/\s+/g, " ").slice(0, 1000)}`;
  try {
    const path = problemLog(env);
    if (!path) return true;
    const size = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
    const lines = size > 0 ? readFileSync(path, "utf8").split("\n") : [];
    const recent = (line: string): boolean => Date.now() - Date.parse(line.split(" ")[0] ?? "") < DAY_MS;
    if (lines.some((line) => line.endsWith(text) && recent(line))) return false;
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    appendFileSync(path, `${new Date().toISOString()}${text}\n`, { flag: size > MAX_LOG ? "w" : "a", mode: 0o600 });
  } catch {
    // There is nowhere else to report that.
  }
  return true;
}
