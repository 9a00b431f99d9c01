import { unwatchFile, watchFile } from "node:fs";

const POLL_MS = 400;

/**
 * Calls back when one of a few files changes, appears or goes. It polls, since
 * the files and their folders may not exist yet, git replaces them by renaming,
 * and they can lie outside the workspace or on a network disk.
 */
export class Watch {
  #paths = new Set<string>();

  constructor(private readonly changed: () => void) {}

  /** Watches exactly these paths from now on. */
  set(paths: readonly string[]): void {
    const wanted = new Set(paths);
    for (const path of this.#paths) {
      if (!wanted.has(path)) unwatchFile(path, this.changed);
    }
    for (const path of wanted) {
      if (!this.#paths.has(path)) watchFile(path, { interval: POLL_MS, persistent: false }, this.changed);
    }
    this.#paths = wanted;
  }
}
