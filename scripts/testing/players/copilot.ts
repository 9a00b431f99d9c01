import { join } from "node:path";
import { applyPatch } from "../codex.ts";
import { loopbackOnly } from "../json-lines.ts";
import type { Answer } from "../model-protocols.ts";
import { projectRoot } from "../sandbox.ts";
import { ENTER, ESCAPE, SHIFT_TAB, Terminal } from "../terminal.ts";
import { boxed, inTerminal } from "./in-terminal.ts";
import { call, ERRAND, type Moves, OPTIONS, type Player, patchLines, type Stage } from "./player.ts";

/** The pinned binary, from the platform's own package. */
export const copilotBinary: string = join(
  projectRoot,
  "node_modules",
  `@github/copilot-${process.platform}-${process.arch}`,
  "copilot",
);

/** Copilot gives a GPT model apply_patch, and any other its own tools for editing. */
type Family = "claude" | "gpt";

export function offlineCopilot(
  { sandbox, model }: Pick<Stage, "sandbox" | "model">,
  family: Family = "claude",
): Record<string, string> {
  return {
    ...sandbox.env,
    ...loopbackOnly(model),
    // It unpacks itself there, which is too slow to do for each test.
    XDG_CACHE_HOME: join(projectRoot, ".cache", "copilot"),
    COPILOT_OFFLINE: "true",
    COPILOT_AUTO_UPDATE: "false",
    COPILOT_PROVIDER_BASE_URL: `${model.url}/v1`,
    COPILOT_PROVIDER_API_KEY: "unused",
    COPILOT_MODEL: family === "gpt" ? "gpt-5.4" : "claude-sonnet-4.5",
    ...(family === "gpt" && { COPILOT_PROVIDER_WIRE_API: "responses" }),
  };
}

/** The footer has this only while Copilot waits for a prompt. */
const MODE = /open sidebar · \w+/;

export async function copilot(stage: Stage, family: Family = "claude"): Promise<Player> {
  const { model, repo, asks } = stage;
  const command = [copilotBinary, ...(asks ? [] : ["--allow-all-tools"])];
  const terminal = new Terminal(command, repo.dir, offlineCopilot(stage, family));
  const idle = (): boolean => MODE.test(terminal.screen);
  await terminal.choose(/Do you trust the files/, ENTER);
  await terminal.until("Copilot to start", idle, 500);
  const own: Pick<Moves, "write" | "edit"> = {
    // "create" refuses a file that exists.
    write: (path, file_text) =>
      repo.has(path)
        ? own.edit(path, repo.read(path), file_text)
        : call("create", { path: repo.path(path), file_text }),
    edit: (path, old_str, new_str) => call("edit", { path: repo.path(path), old_str, new_str }),
  };
  const patch = (path: string, old: string | undefined, current: string): Answer => ({
    tools: [applyPatch(...patchLines(path, old, current))],
  });
  const patching: Pick<Moves, "write" | "edit"> = {
    write: (path, content) => patch(path, repo.has(path) ? repo.read(path) : undefined, content),
    edit: patch,
  };
  return {
    ...inTerminal(terminal, model, {
      idle,
      setMode: (plan) => terminal.stepTo(plan ? "Plan" : "Interactive", MODE, SHIFT_TAB),
      dialogs: {
        question: /Copilot needs information/,
        plan: /Exit to Interactive/,
        permission: boxed("Do you want to "),
      },
      closePlan: "3",
      interrupt: [ESCAPE, ESCAPE],
      quit: "/exit",
    }),
    ...(family === "gpt" ? patching : own),
    read: (path) => [call("view", { path: repo.path(path) })],
    shell: (command) => call("bash", { command, description: "Run it" }),
    ask: (message) =>
      call("ask_user", { message, requestedSchema: { properties: { way: { type: "string", enum: OPTIONS } } } }),
    propose: (summary, text) => [call("exit_plan_mode", { summary }), { text }],
    // With no script of its own, the helper takes its steps from the turn's.
    delegate: (steps) => [
      call("task", { agent_type: "general-purpose", name: "helper", description: "Help", prompt: ERRAND }),
      ...steps,
      { text: "A report." },
    ],
  };
}
