// What the targets of the agents with hooks share.

import { existsSync, readFileSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join, resolve } from "node:path";
import { hookLog } from "../hook.ts";
import { HOOK_AGENTS, type HookAgent } from "../hook-agents.ts";
import { type Entry, entries, hookCommand, isInstalled, withHooks, withoutHooks } from "./hooks-config.ts";
import { findProgram } from "./programs.ts";
import { readSettings, type SettingsFile, writeSettings } from "./settings-file.ts";
import { type Context, type Finding, runInstall, SetupError, type Target } from "./target.ts";

export interface HookedProgram {
  title: string;
  /** Its name in `tracelet hook`. */
  agent: string;
  program: string;
  /** The variable that moves its folder, the folder's usual name, and the file in it. */
  variable: string;
  folder: string;
  file: string;
  /** Why hooks that are in the file might not run. `changed` says that they have just been written. */
  obstacle(file: SettingsFile, installed: Entry[], changed: boolean): Omit<Finding, "name"> | undefined;
  /** What else an uninstall has done, given the entries that it removed. */
  afterRemoval?(removed: Entry[]): string | undefined;
}

export function hookTarget(hooked: HookedProgram): Target {
  const name = `${hooked.title} hooks`;
  const agent = HOOK_AGENTS.find(({ names }) => names.includes(hooked.agent)) as HookAgent;
  const absent: Finding = { name, status: "skipped", detail: `${hooked.title} is not installed` };
  const folderOf = (env: NodeJS.ProcessEnv): string =>
    resolve(env[hooked.variable] || join(env.USERPROFILE || env.HOME || homedir(), hooked.folder));
  const isPresent = (env: NodeJS.ProcessEnv): boolean =>
    existsSync(folderOf(env)) || !!findProgram(hooked.program, env);
  const wanted = (file: SettingsFile, { dist, env }: Context): string =>
    withHooks(file.text, agent, hookCommand(stableNode(env), join(dist, "tracelet.js"), hooked.agent));

  function onFile(env: NodeJS.ProcessEnv, action: (file: SettingsFile) => Omit<Finding, "name">): Finding[] {
    if (!isPresent(env)) return [absent];
    const file = readSettings(join(folderOf(env), hooked.file));
    try {
      return [{ name, ...action(file) }];
    } catch (cause) {
      if (!(cause instanceof SyntaxError)) throw cause;
      throw new SetupError(`${file.path}, ${cause.message}`, "Mend the file, then run this command again.");
    }
  }

  return {
    name,

    install: (context) =>
      onFile(context.env, (file) => {
        const text = wanted(file, context);
        const changed = text !== file.text;
        const byHand = `Add the hooks in docs/agents.md yourself, each running: tracelet hook ${hooked.agent}`;
        if (changed) writeSettings(file, text, byHand);
        const detail = changed ? `added to ${file.path}; restart ${hooked.title}` : `already in ${file.path}`;
        const obstacle = hooked.obstacle({ ...file, text }, entries(text), changed);
        return obstacle
          ? { ...obstacle, status: "warning", detail: `${detail}\n${obstacle.detail}` }
          : { status: "ok", detail };
      }),

    uninstall: ({ env }) =>
      onFile(env, (file) => {
        const removed = entries(file.text);
        if (removed.length === 0) return { status: "ok", detail: "were not installed" };
        writeSettings(file, withoutHooks(file.text), "Remove the hooks that run tracelet yourself.");
        const fix = hooked.afterRemoval?.(removed);
        return { status: fix ? "warning" : "ok", detail: `removed from ${file.path}`, ...(fix && { fix }) };
      }),

    check: (context) =>
      onFile(context.env, (file) => {
        const installed = entries(file.text);
        if (installed.length === 0) {
          const status = findProgram(hooked.program, context.env) ? "broken" : "warning";
          return { status, detail: "not installed", fix: runInstall };
        }
        const gone = installed.flatMap(({ words }) => words).find((word) => isAbsolute(word) && !existsSync(word));
        if (gone) return { status: "broken", detail: `${file.path} names ${gone}, which is missing`, fix: runInstall };
        if (wanted(file, context) !== file.text) {
          const other = installed
            .filter(isInstalled)
            .find(({ words }) => resolve(words[1] ?? "", "..") !== context.dist);
          const fault = other ? `runs another copy of Tracelet: ${other.words[1]}` : "has outdated or incomplete hooks";
          return { status: "warning", detail: `${file.path} ${fault}`, fix: runInstall };
        }
        return hooked.obstacle(file, installed, false) ?? { status: "ok", detail: `in ${file.path}` };
      }),
  };
}

/** A link on PATH outlives an upgrade that moves the program, unless it was made for one shell. */
function stableNode(env: NodeJS.ProcessEnv): string {
  const linked = findProgram("node", env);
  const same = linked && !linked.includes("fnm_multishells") && realpathSync(linked) === realpathSync(process.execPath);
  return same ? linked : process.execPath;
}

/** A hook tells its agent nothing, so this is where the user hears of the last day's problems. */
export function checkHookLog({ env }: Context): Finding[] {
  const log = hookLog(env);
  if (!log || !existsSync(log)) return [];
  const since = Date.now() - 24 * 60 * 60 * 1000;
  const recent = readFileSync(log, "utf8")
    .split("\n")
    .filter((line) => Date.parse(line.split(" ")[0] ?? "") > since);
  if (recent.length === 0) return [];
  const fix = `Some work may be untraced. ${log} has more, and is safe to delete.`;
  return [{ name: "Hook problems", status: "warning", detail: recent.slice(-3).join("\n"), fix }];
}
