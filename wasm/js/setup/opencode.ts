// The OpenCode plugin as a target of the set-up.

import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import { register, registrations, unregister } from "./opencode-config.ts";
import { removePluginCopy } from "./plugin-copy.ts";
import { findProgram } from "./programs.ts";
import { type Context, type Finding, reinstall, runInstall, SetupError, type Target } from "./target.ts";

const name = "OpenCode plugin";

export const openCode: Target = {
  name,

  install({ dist, env }: Context): Finding[] {
    const plugin = join(dist, "plugin.js");
    if (!existsSync(plugin)) throw new SetupError(`${plugin} is missing`, reinstall);
    const { file, change } = register(plugin, env);
    const detail = {
      added: `registered in ${file}; restart OpenCode to load it`,
      updated: `replaced an older entry in ${file}; restart OpenCode to load it`,
      none: `already registered in ${file}`,
    }[change];
    const findings: Finding[] = [{ name, status: "ok", detail }];
    if (/[\\/]_npx[\\/]/.test(plugin)) {
      const fix = "Install the package with npm install --global, then run: tracelet install";
      findings.push({ name, status: "warning", detail: "it lies in npx's cache, which npm may empty", fix });
    }
    return findings;
  },

  uninstall({ env }: Context): Finding[] {
    const files = unregister(env);
    const detail = files.length > 0 ? `removed from ${files.join(" and ")}; restart OpenCode` : "was not registered";
    // Only now that no entry names the copy may it go.
    const copy = removePluginCopy(env);
    return [{ name, status: "ok", detail: copy ? `${detail}; deleted the extension's copy in ${copy}` : detail }];
  },

  check(context: Context): Finding[] {
    // It is only looked for, since starting OpenCode writes to its folders.
    const program = findProgram("opencode", context.env);
    const found: Finding = program
      ? { name: "OpenCode", status: "ok", detail: program }
      : {
          name: "OpenCode",
          status: "warning",
          detail: "opencode is not on PATH",
          fix: "To record prompts, install it: npm install --global opencode-ai",
        };
    return [found, checkPlugin(context, program !== undefined)];
  },
};

function checkPlugin({ dist, env }: Context, needed: boolean): Finding {
  const entries = registrations(env);
  const gone = entries.find(({ plugin }) => plugin && !existsSync(plugin));
  if (gone) {
    return { name, status: "broken", detail: `${gone.file} names ${gone.plugin}, which is missing`, fix: runInstall };
  }
  const [entry] = entries;
  if (!entry) return { name, status: needed ? "broken" : "warning", detail: "not registered", fix: runInstall };
  if (/^(1|true)$/i.test(env.OPENCODE_PURE ?? "")) {
    return { name, status: "broken", detail: "OPENCODE_PURE turns all plugins off", fix: "Unset OPENCODE_PURE." };
  }
  const other = entries.find(({ plugin }) => !plugin || relative(dist, plugin) !== "plugin.js");
  if (other) {
    const detail = `${other.file} names another copy of Tracelet: ${other.plugin ?? "the one that OpenCode gets from npm"}`;
    return { name, status: "warning", detail, fix: "To use this copy instead, run: tracelet install" };
  }
  return { name, status: "ok", detail: `registered in ${entry.file}` };
}
