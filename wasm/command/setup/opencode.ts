// The OpenCode plugin as a target of the set-up.

import { existsSync, readFileSync } from "node:fs";
import { basename, join, relative } from "node:path";
import type { Finding } from "../../js/api.ts";
import { homeOf } from "./home.ts";
import { loadsPlugin } from "./opencode-ask.ts";
import { register, registrations, unregister } from "./opencode-config.ts";
import { PROBE } from "./opencode-probe.ts";
import { removePluginCopy } from "./plugin-copy.ts";
import { findProgram } from "./programs.ts";
import { type Agent, type Found, type Place, reinstall, runInstall, SetupError } from "./target.ts";

const name = "OpenCode plugin";
const TURNED_OFF = `Remove any "-tracelet" from "plugins" in OpenCode's settings. If there is none: ${reinstall}`;
const RENAME = "Rename it to opencode.json, which both versions read.";

export function findOpenCode({ env, openCodePath }: Place): string | undefined {
  return openCodePath || findProgram("opencode", env, [join(homeOf(env), ".opencode", "bin")]);
}

export const openCode: Agent = {
  id: "opencode",
  name,
  program: findOpenCode,

  async install({ dist, env, changes }) {
    const plugin = join(dist, "plugin.js");
    if (!existsSync(plugin)) throw new SetupError(`${plugin} is missing`, reinstall);
    const { file, change } = register(plugin, env, changes);
    const detail = {
      added: `registered in ${file}; restart OpenCode to load it`,
      updated: `replaced an older entry in ${file}; restart OpenCode to load it`,
      none: `already registered in ${file}`,
    }[change];
    const findings: Finding[] = [{ name, status: "ok", detail }];
    if (basename(file) === "config.json") {
      findings.push({ name, status: "warning", detail: `OpenCode 2 does not read ${file}`, fix: RENAME });
    }
    if (/[\\/]_npx[\\/]/.test(plugin)) {
      const fix = "Install the package with npm install --global, then run: tracelet install";
      findings.push({ name, status: "warning", detail: "it lies in npx's cache, which npm may empty", fix });
    }
    return findings;
  },

  async uninstall({ env, changes }) {
    const files = unregister(env, changes);
    const detail = files.length > 0 ? `removed from ${files.join(" and ")}; restart OpenCode` : "was not registered";
    // Only now that no entry names the copy may it go.
    const copy = removePluginCopy(env, changes);
    return [{ name, status: "ok", detail: copy ? `${detail}; deleted the extension's copy in ${copy}` : detail }];
  },

  check,
};

async function check({ dist, env }: Place, { program, version }: Found): Promise<Omit<Finding, "name">> {
  const entries = registrations(env);
  const major = Number.parseInt(version ?? "", 10);
  const gone = entries.find(({ plugin }) => plugin && !existsSync(plugin));
  if (gone) return { status: "broken", detail: `${gone.file} names ${gone.plugin}, which is missing`, fix: runInstall };
  const entry = entries.find(({ skipped }) => skipped?.by !== Math.min(major, 2)) ?? entries[0];
  if (!entry && program) return { status: "broken", detail: "not registered", fix: runInstall };
  if (!entry) return { status: "skipped", detail: "OpenCode is not installed" };

  const { file, plugin, skipped } = entry;
  const skips = skipped && `OpenCode ${skipped.by} skips the entry in ${file}, because ${skipped.because}`;
  if (skips && skipped.by === Math.min(major, 2)) return { status: "broken", detail: skips, fix: runInstall };
  if (major < 2 && /^(1|true)$/i.test(env.OPENCODE_PURE ?? "")) {
    return { status: "broken", detail: "OPENCODE_PURE turns all plugins off", fix: "Unset OPENCODE_PURE." };
  }

  let detail = `registered in ${file}`;
  // In version 1 it is the plugin that answers, and the first release's does not.
  const answers = major >= 2 || (plugin && (isIn(dist, plugin) || readFileSync(plugin, "utf8").includes(PROBE)));
  if (program && version && answers) {
    const loaded = await loadsPlugin(program, major, env).catch((cause: Error) => cause);
    if (loaded === false) {
      const fix = basename(file) === "config.json" ? RENAME : TURNED_OFF;
      return { status: "broken", detail: `${detail}, but OpenCode ${version} does not load it`, fix };
    }
    detail += loaded === true ? "; OpenCode loads it" : `; OpenCode could not be asked: ${loaded.message}`;
  }
  if (program && !version) {
    return {
      status: "warning",
      detail: `${detail}\n${program} does not run`,
      fix: "To see why, run: opencode --version",
    };
  }
  if (skips) return { status: "warning", detail: `${detail}\n${skips}`, fix: runInstall };
  const other = dist && entries.find((each) => !each.plugin || !isIn(dist, each.plugin));
  if (!other) return { status: "ok", detail };
  detail += `\nit names another copy of Tracelet: ${other.plugin ?? "the one that OpenCode gets from npm"}`;
  return { status: "warning", detail, fix: "To use this copy instead, run: tracelet install" };
}

function isIn(dist: string | undefined, plugin: string): boolean {
  return dist !== undefined && relative(dist, plugin) === "plugin.js";
}
