import { type Stats, unwatchFile, watchFile } from "node:fs";

const POLL_MS = 400;

/**
 * Calls back when one of a few files changes, appears or goes. It polls, since
 * the files and their folders may not exist yet, git replaces them by renaming,
 * and they can lie outside the workspace or on a network disk.
 */
export class Watch {
  #paths = new Set<string>();

  constructor(private readonly changed: () => void) {}

  /** Node also calls once for a file that is missing from the start, with both states empty. */
  readonly #polled = (now: Stats, before: Stats): void => {
    if (now.ctimeMs !== 0 || before.ctimeMs !== 0) this.changed();
  };

  /** Watches exactly these paths from now on. */
  set(paths: readonly string[]): void {
    const wanted = new Set(paths);
    for (const path of this.#paths) {
      if (!wanted.has(path)) unwatchFile(path, this.#polled);
    }
    for (const path of wanted) {
      if (!this.#paths.has(path)) watchFile(path, { interval: POLL_MS, persistent: false }, this.#polled);
    }
    this.#paths = wanted;
  }
}
