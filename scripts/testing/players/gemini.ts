import { existsSync } from "node:fs";
import { join } from "node:path";
import { loopbackOnly } from "../json-lines.ts";
import { Folder, projectRoot } from "../sandbox.ts";
import { ENTER, ESCAPE, SHIFT_TAB, Terminal } from "../terminal.ts";
import { boxed, inTerminal } from "./in-terminal.ts";
import { call, choice, ERRAND, type Player, type Stage } from "./player.ts";

export const geminiScript: string = join(projectRoot, "node_modules", "@google", "gemini-cli", "bundle", "gemini.js");

/** Turns off what needs the network, beside the settings that the sandbox has, and returns the environment. */
export function offlineGemini({ sandbox, model }: Pick<Stage, "sandbox" | "model">): Record<string, string> {
  const home = new Folder(join(sandbox.home, ".gemini"), sandbox.env);
  const settings = {
    ...(existsSync(home.path("settings.json")) && JSON.parse(home.read("settings.json"))),
    security: { auth: { selectedType: "gemini-api-key" } },
    privacy: { usageStatisticsEnabled: false },
    telemetry: { enabled: false },
    general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
  };
  home.write({ "settings.json": JSON.stringify(settings, null, 2) });
  return {
    ...sandbox.env,
    ...loopbackOnly(model),
    GEMINI_API_KEY: "unused",
    GOOGLE_GEMINI_BASE_URL: model.url,
    GEMINI_CLI_TRUST_WORKSPACE: "true",
  };
}

/** The line above the input, which names the mode that Shift+Tab leads to. */
const MODE = /Shift\+Tab to (?:accept edits|plan|manual)|YOLO/;
const CONTROL_Y = "\x19";

export async function gemini(stage: Stage): Promise<Player> {
  const { model, repo, asks } = stage;
  const terminal = new Terminal(
    [process.execPath, geminiScript, ...(asks ? [] : ["--yolo"])],
    repo.dir,
    offlineGemini(stage),
  );
  const idle = (): boolean => terminal.title.includes("Ready") && terminal.screen.includes("Type your message");
  await terminal.until("Gemini CLI to start", idle, 500);
  return {
    ...inTerminal(terminal, model, {
      idle,
      // The key leaves no trace in the transcript, as /plan would. Without permission prompts, no plan is offered to leave one.
      async setMode(plan) {
        if (asks) return terminal.stepTo(plan ? "to manual" : "to accept edits", MODE, SHIFT_TAB);
        if (!plan) return terminal.stepTo("YOLO", MODE, CONTROL_Y);
        await terminal.press("/plan");
        // Its commands load after it has started.
        await terminal.choose(/Switch to Plan Mode/, ENTER);
        await terminal.shows(/Shift\+Tab to manual/);
      },
      dialogs: {
        question: /Answer Questions/,
        plan: /manually accept edits/,
        permission: boxed("Allow once"),
      },
      closePlan: "2",
      interrupt: [ESCAPE],
      quit: "/quit",
    }),
    read: (file_path) => [call("read_file", { file_path })],
    write: (file_path, content) => call("write_file", { file_path, content }),
    edit: (file_path, old_string, new_string) =>
      call("replace", { file_path, old_string, new_string, instruction: "Change it" }),
    shell: (command) => call("run_shell_command", { command }),
    ask: (question) => call("ask_user", choice(question, { type: "choice" })),
    propose: (content, text) => [
      call("write_file", { file_path: "plan.md", content }),
      call("exit_plan_mode", { plan_filename: "plan.md" }),
      { text },
    ],
    delegate(steps) {
      // With no script of its own, the helper takes its steps from the turn's.
      const report = call("complete_task", { result: { response: "A report." } });
      return [call("invoke_agent", { agent_name: "generalist", prompt: ERRAND }), ...steps, report];
    },
  };
}
