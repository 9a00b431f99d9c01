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
import { join } from "node:path";
import { whenFree } from "../../js/windows.ts";
import type { Changes } from "./changes.ts";
import { homeOf } from "./home.ts";

const FILES = ["tracelet.wasm", "worker.cjs", "plugin.js", "tui.js"];
/** OpenCode finds a folder's entry points through this. */
const MANIFEST = { name: "tracelet", type: "module", exports: { "./server": "./plugin.js", "./tui": "./tui.js" } };
const ALL = [...FILES, "package.json", "version"];

function folderOf(env: NodeJS.ProcessEnv): string {
  return join(env.XDG_DATA_HOME || join(homeOf(env), ".local", "share"), "tracelet");
}

/** Deletes the copy and its unfinished drafts, but no other file. Returns the folder if it held any. */
export function removePluginCopy(env: NodeJS.ProcessEnv, changes: Changes): string | undefined {
  const folder = folderOf(env);
  const names = statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(folder) : [];
  const ours = names.filter((name) => ALL.includes(name.replace(/\.\d+$/, "")));
  if (ours.length === 0) return undefined;
  const paths = ours.map((name) => join(folder, name));
  changes.make(Object.fromEntries(paths.map((path) => [path, "delete"] as const)), () => {
    for (const path of paths) whenFree(() => rmSync(path));
    if (ours.length === names.length && !lstatSync(folder).isSymbolicLink()) rmdirSync(folder);
  });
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
    const whole = ALL.every((name) => existsSync(join(this.#folder, name)));
    if (whole && readFileSync(stamp, "utf8").localeCompare(this.version, "en", { numeric: true }) >= 0) return;
    mkdirSync(this.#folder, { recursive: true });
    for (const name of FILES) {
      // OpenCode may be reading the old file.
      const draft = join(this.#folder, `${name}.${process.pid}`);
      copyFileSync(join(this.source, name), draft);
      whenFree(() => renameSync(draft, join(this.#folder, name)));
    }
    writeFileSync(join(this.#folder, "package.json"), JSON.stringify(MANIFEST));
    writeFileSync(stamp, this.version);
  }
}
