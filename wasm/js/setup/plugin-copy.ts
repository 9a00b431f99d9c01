// The copy of the OpenCode plugin that the extension installs. It lies outside
// VS Code's folders, which an update or an uninstall deletes under OpenCode's feet.

import { copyFileSync, existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

const FILES = ["tracelet.wasm", "worker.cjs", "plugin.js"];

export class PluginCopy {
  readonly #folder: string;
  /** The file that OpenCode loads. */
  readonly plugin: string;

  constructor(
    private readonly source: string,
    private readonly version: string,
    env: NodeJS.ProcessEnv,
  ) {
    this.#folder = join(env.XDG_DATA_HOME || join(homedir(), ".local", "share"), "tracelet");
    this.plugin = join(this.#folder, "plugin.js");
  }

  /** Copies the files unless they are there and at least as new: another editor may have a later release. */
  update(): void {
    const stamp = join(this.#folder, "version");
    const whole = [...FILES, "version"].every((name) => existsSync(join(this.#folder, name)));
    if (whole && readFileSync(stamp, "utf8").localeCompare(this.version, "en", { numeric: true }) >= 0) return;
    mkdirSync(this.#folder, { recursive: true });
    for (const name of FILES) {
      // OpenCode may be reading the old file.
      const draft = join(this.#folder, `${name}.${process.pid}`);
      copyFileSync(join(this.source, name), draft);
      renameSync(draft, join(this.#folder, name));
    }
    writeFileSync(stamp, this.version);
  }
}
