// The copy of the OpenCode plugin that the extension installs. It lies outside
// VS Code's folders, which an update or an uninstall deletes under OpenCode's feet.

import {
  copyFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { whenFree } from "../windows.ts";

const FILES = ["tracelet.wasm", "worker.cjs", "plugin.js"];

function folderOf(env: NodeJS.ProcessEnv): string {
  return join(env.XDG_DATA_HOME || join(homedir(), ".local", "share"), "tracelet");
}

/** Deletes the copy and its unfinished drafts, but no other file. Returns the folder if it held any. */
export function removePluginCopy(env: NodeJS.ProcessEnv): string | undefined {
  const folder = folderOf(env);
  const names = statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(folder) : [];
  const ours = names.filter((name) => name === "version" || FILES.includes(name.replace(/\.\d+$/, "")));
  if (ours.length === 0) return undefined;
  for (const name of ours) whenFree(() => rmSync(join(folder, name)));
  if (ours.length === names.length && !lstatSync(folder).isSymbolicLink()) rmdirSync(folder);
  return folder;
}

export class PluginCopy {
  readonly #folder: string;
  /** The file that OpenCode loads. */
  readonly plugin: string;

  constructor(
    private readonly source: string,
    private readonly version: string,
    env: NodeJS.ProcessEnv,
  ) {
    this.#folder = folderOf(env);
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
      whenFree(() => renameSync(draft, join(this.#folder, name)));
    }
    writeFileSync(stamp, this.version);
  }
}
