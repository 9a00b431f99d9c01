// Tracelet's entry in the `plugin` list of OpenCode's settings.
//
// OpenCode reads config.json, opencode.json and opencode.jsonc from its global folder, and a later file's list
// replaces an earlier one's. So the entry must join the list that counts: a new list would hide the user's
// plugins. The lists that OPENCODE_CONFIG and OPENCODE_CONFIG_DIR lead to are added to that one.
//
// Version 2 reads that list too, but skips an entry that names a file, and does not read config.json. It has a
// list of its own, `plugins`, which version 1 drops. So the one entry that serves both is a folder in `plugin`.

import { existsSync, readFileSync } from "node:fs";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import type { Node } from "jsonc-parser";
import { Changes } from "./changes.ts";
import { homeOf } from "./home.ts";
import * as jsonc from "./jsonc.ts";
import { readSettings, type SettingsFile, writeSettings } from "./settings-file.ts";
import { SetupError } from "./target.ts";

type Env = NodeJS.ProcessEnv;

/** An entry that makes OpenCode load Tracelet. */
export interface Registration {
  file: string;
  /** The plugin's file, or undefined for the npm name, which OpenCode installs itself. */
  plugin: string | undefined;
  /** The major version of OpenCode that passes over the entry, and why. */
  skipped?: { by: 1 | 2; because: string };
}

export interface Registered {
  file: string;
  change: "added" | "updated" | "none";
}

/** Leaves exactly one entry for Tracelet, which names the package that holds the file `plugin`. */
export function register(plugin: string, env: Env, changes: Changes = new Changes()): Registered {
  const { all, counting, preferred } = readConfigs(env);
  const url = JSON.stringify(pathToFileURL(packageOf(plugin)).href);
  const home = counting.find((config) => config.entries().length > 0) ?? preferred;
  const found = home.entries().length > 0;
  home.keepOnly(packageOf(plugin), url);
  let changed = home.save(`Add ${url} to its "plugin" list yourself.`, changes);
  for (const other of all.filter((config) => config !== home)) changed = other.withdraw(all, changes) || changed;
  return { file: home.path, change: !found ? "added" : changed ? "updated" : "none" };
}

/** Removes every entry for Tracelet, and returns the files that had one. */
export function unregister(env: Env, changes: Changes = new Changes()): string[] {
  const { all } = readConfigs(env);
  return all.filter((config) => config.withdraw(all, changes)).map((config) => config.path);
}

/** The entries that OpenCode acts on. */
export function registrations(env: Env): Registration[] {
  const { all, counting } = readConfigs(env);
  return all.flatMap((config) =>
    config
      .entries()
      .filter(({ native }) => native || counting.includes(config))
      .map(({ plugin, path, native }): Registration => {
        const entry = { file: config.path, plugin };
        if (plugin && path === plugin) return { ...entry, skipped: { by: 2, because: "it names a file" } };
        return native ? { ...entry, skipped: { by: 1, because: 'it is in the list "plugins"' } } : entry;
      }),
  );
}

function packageOf(plugin: string): string {
  const folder = dirname(plugin);
  return basename(folder) === "dist" ? dirname(folder) : folder;
}

/** Reads every file before any is written, so that a broken one stops the whole change. */
function readConfigs(env: Env): { all: Config[]; counting: Config[]; preferred: Config } {
  const known = new Map<string, Config>();
  const read = (...parts: string[]): Config => {
    const path = resolve(...parts);
    const config = known.get(path) ?? new Config(readSettings(path), env);
    known.set(path, config);
    return config;
  };
  const inFolder = (folder: string, names: string[]): Config => {
    const configs = names.map((name) => read(folder, name));
    return (
      configs.findLast((config) => config.list()) ??
      configs.findLast((config) => config.exists && basename(config.path) !== "config.json") ??
      read(folder, "opencode.json")
    );
  };
  // OpenCode uses ~/.config on macOS and Windows too.
  const globalFolder = join(env.XDG_CONFIG_HOME || join(homeOf(env), ".config"), "opencode");
  const global = inFolder(globalFolder, ["config.json", "opencode.json", "opencode.jsonc"]);
  const added: Config[] = [];
  let preferred = global;
  if (env.OPENCODE_CONFIG) {
    preferred = read(env.OPENCODE_CONFIG);
    added.push(preferred);
  }
  if (env.OPENCODE_CONFIG_DIR) {
    const [folder, names] = [env.OPENCODE_CONFIG_DIR, ["opencode.json", "opencode.jsonc"]];
    preferred = inFolder(folder, names);
    added.push(...names.map((name) => read(folder, name)));
  }
  return { all: [...known.values()], counting: [...new Set([global, ...added])], preferred };
}

interface Entry {
  /** The list's item, which is the specifier, `[specifier, options]` or `{package, options}`. */
  item: Node;
  specifier: Node;
  /** Whether it is in version 2's own list. */
  native: boolean;
  /** What it names, and the plugin's file there. */
  path?: string;
  plugin?: string;
}

/** OpenCode fills these in before it parses, so they may stand outside quotes. */
const placeholders = /\{(env|file):([^}"\r\n]+)\}/g;

/** One settings file and the edits made to it so far. */
class Config {
  readonly path: string;
  readonly exists: boolean;
  readonly #file: SettingsFile;
  readonly #env: Env;
  #text: string;

  constructor(file: SettingsFile, env: Env) {
    this.path = file.path;
    this.exists = file.exists;
    this.#file = file;
    this.#env = env;
    this.#text = file.text;
    this.list();
  }

  list(): Node | undefined {
    return this.#parse().list;
  }

  entries(): Entry[] {
    const { root, list } = this.#parse();
    const items = [list, root && jsonc.property(root, "plugins")].flatMap((each) => each?.children ?? []);
    return items.flatMap((item): Entry[] => {
      const specifier = item.type === "object" ? jsonc.property(item, "package") : (item.children?.[0] ?? item);
      if (specifier?.type !== "string" || item.type === "property") return [];
      const [text, entry] = [this.#stringAt(specifier), { item, specifier, native: item.parent !== list }];
      if (/^tracelet(@|$)/.test(text)) return [entry];
      const path = toPath(text, dirname(this.path));
      const plugin = path && traceletPlugin(path);
      return plugin ? [{ ...entry, path, plugin }] : [];
    });
  }

  /** The first entry in `plugin` keeps its place and its options. */
  keepOnly(folder: string, url: string): void {
    this.#removeFrom(this.entries()[0]?.native ? 0 : 1);
    const [entry] = this.entries();
    if (entry) {
      if (entry.path !== folder) this.#text = jsonc.replace(this.#text, entry.specifier, url);
      return;
    }
    const { root, list } = this.#parse();
    if (list) this.#text = jsonc.append(this.#text, list, url);
    else if (root) this.#text = jsonc.append(this.#text, root, `"plugin": [${url}]`);
    else {
      const comments = this.#text.trim() ? [this.#text.trimEnd()] : [];
      const lines = ["{", '  "$schema": "https://opencode.ai/config.json",', `  "plugin": [${url}]`, "}", ""];
      this.#text = [...comments, ...lines].join(jsonc.lineEndOf(this.#text));
    }
  }

  /** Removes Tracelet's entries and saves. Returns whether there were any. */
  withdraw(all: Config[], changes: Changes): boolean {
    if (this.entries().length === 0) return false;
    this.#removeFrom(0);
    const list = this.list();
    // An empty list still hides that of a file beside it.
    const hides = all.some((other) => other !== this && dirname(other.path) === dirname(this.path) && other.list());
    if (list?.parent && !hides && /^"plugin"\s*:\s*\[\s*\]$/.test(jsonc.sourceOf(this.#text, list.parent))) {
      this.#text = jsonc.remove(this.#text, list.parent);
    }
    return this.save(`Remove Tracelet from its "plugin" list yourself.`, changes);
  }

  /** Returns whether anything changed. */
  save(byHand: string, changes: Changes): boolean {
    if (this.#text === this.#file.text) return false;
    this.#parse();
    writeSettings(this.#file, this.#text, byHand, changes);
    return true;
  }

  #removeFrom(index: number): void {
    for (let entry = this.entries()[index]; entry; entry = this.entries()[index]) {
      this.#text = jsonc.remove(this.#text, entry.item);
    }
  }

  #parse(): { root: Node | undefined; list: Node | undefined } {
    // Digits are valid inside and outside a string, and keep every offset.
    const text = this.#text.replace(placeholders, (placeholder) => "1".repeat(placeholder.length));
    try {
      const root = jsonc.parse(text);
      if (root && root.type !== "object") throw jsonc.faultAt(text, root.offset, "the settings must be an object");
      const list = root && jsonc.property(root, "plugin");
      if (list && list.type !== "array") throw jsonc.faultAt(text, list.offset, '"plugin" must be a list');
      return { root, list };
    } catch (cause) {
      throw new SetupError(`${this.path}, ${(cause as Error).message}`, "Mend the file, which was left as it is.");
    }
  }

  #stringAt(string: Node): string {
    const source = jsonc.sourceOf(this.#text, string);
    const filled = source.replace(placeholders, (_, kind: string, name: string) =>
      JSON.stringify((kind === "env" && this.#env[name]) || "").slice(1, -1),
    );
    return JSON.parse(Buffer.from(filled, this.#file.encoding).toString());
  }
}

/** The plugin's file, if the path leads to any copy of Tracelet, present or since deleted. */
function traceletPlugin(path: string): string | undefined {
  const inside = existsSync(join(path, "tracelet.wasm")) ? [] : ["dist"]; // The extension's copy is flat.
  const plugin = basename(path) === "plugin.js" ? path : join(path, ...inside, "plugin.js");
  if (existsSync(join(dirname(plugin), "tracelet.wasm"))) return plugin;
  const home = packageOf(plugin);
  // A deleted copy has only its name left: that of the package, a checkout or the extension's folder.
  const deleted = !existsSync(path) && /^(\w+\.)?tracelet(-main|-v?\d[\w.-]*)?$/i.test(basename(home));
  return deleted || packageName(home) === "tracelet" ? plugin : undefined;
}

function toPath(specifier: string, base: string): string | undefined {
  if (isAbsolute(specifier) || specifier.startsWith(".")) return resolve(base, specifier);
  try {
    return resolve(fileURLToPath(specifier));
  } catch {
    return undefined;
  }
}

function packageName(folder: string): unknown {
  try {
    return JSON.parse(readFileSync(join(folder, "package.json"), "utf8")).name;
  } catch {
    return undefined;
  }
}
