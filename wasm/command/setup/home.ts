import { homedir, userInfo } from "node:os";
import { variable } from "../../js/windows.ts";

/** The home folder of a program built on Node or Bun. On Windows they pass over the HOME that Git Bash sets. */
export function homeOf(env: NodeJS.ProcessEnv, platform: string = process.platform): string {
  return variable(env, platform === "win32" ? "USERPROFILE" : "HOME", platform) || homedir();
}

/** The home folder of a program built on Rust's crate dirs, which on Windows asks the system and reads no variable. */
export function accountHomeOf(env: NodeJS.ProcessEnv, platform: string = process.platform): string {
  return platform === "win32" ? userInfo().homedir : homeOf(env, platform);
}
