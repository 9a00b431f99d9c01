// What the targets of the agents with hooks share.

import { existsSync, lstatSync, rmSync } from "node:fs";
import { isAbsolute, join, resolve } from "node:path";
import { findNodeAtLocation, getNodeValue, parseTree } from "jsonc-parser";
import { AGENTS, type HookSetup } from "../../js/agents.ts";
import type { Finding } from "../../js/api.ts";
import { isProgram } from "../native.ts";
import type { Changes } from "./changes.ts";
import { accountHomeOf, homeOf } from "./home.ts";
import {
  distOf,
  type Entry,
  entries,
  guardedCommand,
  hookCommand,
  isHusk,
  withHooks,
  withoutHooks,
} from "./hooks-config.ts";
import { hookPrograms } from "./native.ts";
import { findProgram } from "./programs.ts";
import { readSettings, type SettingsFile, writeSettings } from "./settings-file.ts";
import { type Agent, type Place, runInstall, SetupError } from "./target.ts";

type State = Omit<Finding, "name">;

/** For an agent that runs a hook only once its user has agreed. */
export interface Trust {
  /** Why hooks that are in the file might not run. `changed` says that they have just been written. */
  obstacle(file: SettingsFile, installed: Entry[], changed: boolean): State | undefined;
  /** Has the agent itself say whether it will run them, which outranks `obstacle`. */
  ask(program: string, env: NodeJS.ProcessEnv): Promise<State>;
  /** What else an uninstall has done, given the entries that it removed. */
  afterRemoval(removed: Entry[]): string | undefined;
}

export function hookTarget(id: string, title: string, setup: HookSetup, trust?: Trust): Agent {
  const name = `${title} hooks`;
  const home = (env: NodeJS.ProcessEnv): string =>
    env[setup.homeVariable ?? ""] || (setup.accountHome ? accountHomeOf : homeOf)(env);
  const moved = (env: NodeJS.ProcessEnv): string | undefined => env[setup.folderVariable ?? ""];
  const folder = (env: NodeJS.ProcessEnv): string => moved(env) || join(home(env), setup.folder);
  const pathOf = (env: NodeJS.ProcessEnv): string => resolve(folder(env), setup.file);
  const hasFolder = (env: NodeJS.ProcessEnv): boolean =>
    setup.signs && !moved(env)
      ? setup.signs.some((sign) => existsSync(join(home(env), sign)))
      : existsSync(folder(env));
  const program = ({ env }: Place): string | undefined =>
    setup.program && findProgram(setup.program, env, [join(homeOf(env), ".local", "bin")]);
  const command = setup.strict ? guardedCommand : hookCommand;
  const hookName = setup.shares ?? id;
  const wanted = async (file: SettingsFile, dist: string, env: NodeJS.ProcessEnv): Promise<string> =>
    withHooks(file.text, setup, command(await hookPrograms(dist, env), hookName));
  const noted = (detail: string): string => (setup.note ? `${detail}\n${setup.note}` : detail);

  async function onFile(
    place: Place & { named?: boolean },
    action: (file: SettingsFile) => State | Promise<State>,
  ): Promise<Finding> {
    if (!place.named && !hasFolder(place.env) && !program(place)) {
      return { name, status: "skipped", detail: `${title} is not installed` };
    }
    const file = readSettings(pathOf(place.env));
    try {
      return { name, ...(await action(file)) };
    } catch (cause) {
      if (!(cause instanceof SyntaxError)) throw cause;
      throw new SetupError(`${file.path}, ${cause.message}`, "Mend the file, then run this command again.");
    }
  }

  function switchedOff(env: NodeJS.ProcessEnv): State | undefined {
    for (const { file, key, value } of setup.offSwitches ?? []) {
      const { path, text } = readSettings(resolve(folder(env), file));
      const root = parseTree(text);
      const node = root && findNodeAtLocation(root, key);
      if (!node || ![getNodeValue(node)].flat().includes(value)) continue;
      const cause = node.type === "array" ? `${key.join(".")} lists ${value}` : `${key.join(".")} turns all hooks off`;
      return { status: "broken", detail: cause, fix: `Remove it from ${path}.` };
    }
    return undefined;
  }

  async function outdated(file: SettingsFile, installed: Entry[], { dist, env }: Place): Promise<State | undefined> {
    const complete = setup.hooks.every(({ event }) => installed.some((entry) => entry.event === event));
    if (dist ? (await wanted(file, dist, env)) === file.text : complete) return undefined;
    const other = dist && installed.find((entry) => resolve(distOf(entry) ?? dist) !== dist);
    const fault = other ? `runs another copy of Tracelet: ${other.words.at(-1)}` : "has outdated or incomplete hooks";
    return { status: "warning", detail: `${file.path} ${fault}`, fix: runInstall };
  }

  function removeFrom(file: SettingsFile, changes: Changes): State {
    const removed = entries(file.text);
    if (removed.length === 0) return { status: "ok", detail: "were not installed" };
    const rest = withoutHooks(file.text);
    if (isHusk(rest) && lstatSync(file.path).isFile()) changes.make({ [file.path]: "delete" }, () => rmSync(file.path));
    else writeSettings(file, rest, "Remove the hooks that run tracelet yourself.", changes);
    const fix = trust?.afterRemoval(removed);
    const sharer = AGENTS.find(({ names: [other], setup: its }) => other !== id && (its?.shares ?? other) === hookName);
    const detail = `removed from ${file.path}${sharer ? `, which serves ${sharer.title} too` : ""}`;
    return { status: fix ? "warning" : "ok", detail, ...(fix && { fix }) };
  }

  return {
    id,
    name,
    program,
    hasFolder,

    install: async (context) => [
      await onFile(context, async (file) => {
        const text = await wanted(file, context.dist, context.env);
        const changed = text !== file.text;
        const byHand = `Add the hooks in docs/install.md yourself, each running: tracelet hook ${hookName}`;
        if (changed) writeSettings(file, text, byHand, context.changes);
        const done = entries(file.text).length > 0 ? "updated in" : "added to";
        const detail = changed ? `${done} ${file.path}; restart ${title}` : `already in ${file.path}`;
        const obstacle = switchedOff(context.env) ?? trust?.obstacle({ ...file, text }, entries(text), changed);
        return obstacle
          ? { ...obstacle, status: "warning", detail: `${detail}\n${obstacle.detail}` }
          : { status: "ok", detail: noted(detail) };
      }),
    ],

    uninstall: async (context) => {
      // The hooks may be all that is left of the agent.
      const named = context.named || existsSync(pathOf(context.env));
      return [await onFile({ ...context, named }, (file) => removeFrom(file, context.changes))];
    },

    check: (place, found) =>
      onFile(place, async (file) => {
        const installed = entries(file.text);
        if (installed.length === 0) {
          return {
            status: found.program ? "broken" : "warning",
            detail: "not installed",
            // The name of an agent that lives in an editor may ask for that editor's command too.
            fix: setup.program ? `${runInstall} ${id}` : runInstall,
          };
        }
        const gone = installed.flatMap(({ words }) => words).find((word) => isAbsolute(word) && !existsSync(word));
        if (gone) return { status: "broken", detail: `${file.path} names ${gone}, which is missing`, fix: runInstall };
        const unfit = installed.map(({ words }) => words[0] ?? "").find((word) => isAbsolute(word) && !isProgram(word));
        if (unfit)
          return { status: "broken", detail: `${file.path} names ${unfit}, which cannot be run`, fix: runInstall };
        // An agent that is too old to be asked leaves its files to tell.
        const said = found.program ? await trust?.ask(found.program, place.env).catch(() => undefined) : undefined;
        const state = said ?? switchedOff(place.env) ?? trust?.obstacle(file, installed, false);
        const old = await outdated(file, installed, place);
        // New hooks must be trusted anew, so they come first.
        if (state?.status === "broken") return old && said ? { ...old, status: "broken" } : state;
        const detail = `in ${file.path}${said ? `; ${said.detail}` : ""}`;
        return old ?? (said || !state ? { status: "ok", detail: noted(detail) } : state);
      }),
  };
}
