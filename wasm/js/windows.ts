// Where Windows differs, other than in how it spells a path. Each function takes the platform, so that any can test it.

import { posix, win32 } from "node:path";
import { codeOf } from "./abi.ts";

/** A variable's value, or "". Windows ignores the case of names, but a worker's or any other copy of process.env does not. */
export function variable(env: NodeJS.ProcessEnv, name: string, platform: string = process.platform): string {
  const same = (other: string): boolean => other.toUpperCase() === name.toUpperCase();
  const value: unknown = env[(platform === "win32" && Object.keys(env).find(same)) || name];
  return typeof value === "string" ? value : ""; // process.env inherits Object's methods.
}

/** The absolute folders of PATH. A relative one would run a file of whatever repository we are in. */
export function programFolders(env: NodeJS.ProcessEnv, platform: string = process.platform): string[] {
  const list = variable(env, "PATH", platform);
  if (platform !== "win32") return list.split(":").filter(posix.isAbsolute);
  const folders = list.match(/("[^"]*"|[^;])+/g) ?? [];
  return folders.map((folder) => folder.replaceAll('"', "")).filter(win32.isAbsolute);
}

/** Repeats a change for about a second while Windows refuses it because a reader or a virus scanner has the file open. */
export function whenFree(change: () => void, platform: string = process.platform): void {
  for (let pause = 1; ; pause *= 2) {
    try {
      change();
      return;
    } catch (error) {
      if (platform !== "win32" || pause > 1000 || !["EPERM", "EACCES", "EBUSY"].includes(codeOf(error))) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pause);
    }
  }
}
