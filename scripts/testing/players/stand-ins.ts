// Stand-ins for the two agents that cannot be run in a test. Each does the steps itself, and sends the installed
// hooks the payloads that the agent's documentation describes. They show what Tracelet makes of those, and no more.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { ToolCall } from "../model-protocols.ts";
import type { Cast } from "./index.ts";
import { call, choice, type Player, type Request, type Stage } from "./player.ts";

/** A call, and how it went. */
interface Made {
  id: string;
  name: "edit" | "shell" | "ask";
  args: Record<string, string>;
  exit?: number | null;
  ms?: number;
  answer?: string;
}

/** Runs an event's hooks, and gives what they print. */
export type Fire = (event: string, fields?: object) => string[];

interface Manner {
  /** Its hooks, below the user's home. */
  file: string;
  common: object;
  /** Whether an edit is saved only after its last hook. */
  late: boolean;
  prompt(fire: Fire, text: string): void;
  before(fire: Fire, made: Made): void;
  after(fire: Fire, made: Made): void;
  failed(fire: Fire, made: Made, cause: "error" | "permission_denied"): void;
  reply(fire: Fire, text: string): void;
  stop(fire: Fire): void;
}

export function firing({ sandbox }: Pick<Stage, "sandbox">, file: string, common: object): Fire {
  return (event, fields) => {
    const { hooks } = JSON.parse(readFileSync(join(sandbox.home, file), "utf8"));
    const input = JSON.stringify({ hook_event_name: event, ...common, ...fields });
    return (hooks[event] ?? []).map(({ command }: { command: string }) =>
      execFileSync("/bin/sh", ["-c", command], { input, cwd: sandbox.home, env: sandbox.env, encoding: "utf8" }),
    );
  };
}

async function standIn(stage: Stage, manner: Manner): Promise<Player> {
  const { repo, sandbox } = stage;
  const fire = firing(stage, manner.file, manner.common);
  let request: Request | undefined;
  let running: AbortController | undefined;
  let calls = 0;

  /** Returns false if the user has stopped the turn. */
  async function make({ name, args }: ToolCall): Promise<boolean> {
    const made = { id: `call_${++calls}`, name, args } as Made;
    const { path = "", old = "", current = "", command = "" } = made.args;
    manner.before(fire, made);
    if (name === "edit" && old && !repo.read(path).includes(old)) {
      manner.failed(fire, made, "error");
      return true;
    }
    const answer = await new Promise<string | boolean>((resolve) => {
      request =
        name === "ask"
          ? { kind: "question", choose: resolve }
          : { kind: "permission", allow: () => resolve(true), deny: () => resolve(false) };
    });
    if (!answer) {
      manner.failed(fire, made, "permission_denied");
      return true;
    }
    if (name === "shell") {
      running = new AbortController();
      const began = Date.now();
      const options = { cwd: repo.dir, env: sandbox.env, stdio: "ignore", signal: running.signal } as const;
      [made.exit] = await once(spawn("/bin/sh", ["-c", command], options), "exit").catch(() => [null]);
      made.ms = Date.now() - began;
      if (made.exit === null) return false;
    }
    made.answer = String(answer);
    if (manner.late) manner.after(fire, made);
    if (name === "edit") {
      await sleep(100);
      repo.write({ [path]: old ? repo.read(path).replace(old, current) : current });
      // Tracelet's extension reports every save.
      const input = JSON.stringify({ event: "person-edit", paths: [path] });
      repo.traceletWith(input, "record");
    }
    if (!manner.late) manner.after(fire, made);
    return true;
  }

  return {
    async prompt(text, steps) {
      manner.prompt(fire, text);
      for (const step of steps) {
        const answer = typeof step === "function" ? await step() : step;
        if (answer.text) manner.reply(fire, answer.text);
        for (const tool of answer.tools ?? []) if (!(await make(tool))) return;
      }
      manner.stop(fire);
    },
    async request() {
      const taken = request;
      request = undefined;
      return taken;
    },
    interrupt: () => running?.abort(),
    end: async () => fire("sessionEnd"),
    read: () => [],
    write: (path, current) => call("edit", { path, current }),
    edit: (path, old, current) => call("edit", { path, old, current }),
    shell: (command) => call("shell", { command }),
    ask: (question) => call("ask", { question }),
    propose: (plan, text) => [{ text: `${plan}\n\n${text}` }],
    delegate: (steps) => steps,
  };
}

export function cursorFields({ repo }: Pick<Stage, "repo">): object {
  return { conversation_id: "c1", model: "auto", cursor_version: "3.5.0", workspace_roots: [repo.dir], cwd: "" };
}

function cursor(stage: Stage): Promise<Player> {
  const fields = ({ id, name, args: { path = "", old, current, command } }: Made): object => {
    const file_path = stage.repo.path(path);
    if (name === "shell") return { tool_use_id: id, tool_name: "Shell", tool_input: { command, cwd: "" } };
    return old
      ? { tool_use_id: id, tool_name: "StrReplace", tool_input: { file_path, old_string: old, new_string: current } }
      : { tool_use_id: id, tool_name: "Write", tool_input: { file_path, content: current } };
  };
  return standIn(stage, {
    file: ".cursor/hooks.json",
    common: cursorFields(stage),
    late: false,
    prompt: (fire, prompt) => fire("beforeSubmitPrompt", { prompt }),
    before: (fire, made) => made.name !== "ask" && fire("preToolUse", fields(made)),
    after(fire, made) {
      if (made.name === "shell") fire("afterShellExecution", { command: made.args.command, duration: made.ms });
      const tool_output = JSON.stringify({ exitCode: made.exit });
      if (made.name !== "ask") fire("postToolUse", { ...fields(made), tool_output });
    },
    failed: (fire, made, failure_type) => fire("postToolUseFailure", { ...fields(made), failure_type }),
    reply: (fire, text) => fire("afterAgentResponse", { text }),
    stop: (fire) => fire("stop", { status: "completed" }),
  });
}

function copilotInVSCode(stage: Stage): Promise<Player> {
  const transcript_path = join(stage.sandbox.root, "GitHub.copilot-chat", "transcripts", "s1.jsonl");
  mkdirSync(dirname(transcript_path), { recursive: true });
  const log = (type: string, content: string): void =>
    appendFileSync(transcript_path, `${JSON.stringify({ type, timestamp: new Date(), data: { content } })}\n`);
  const fields = ({ id, name, args: { path = "", old, current, command, question = "" } }: Made): object => {
    const filePath = stage.repo.path(path);
    const [tool_name, tool_input] = {
      shell: ["run_in_terminal", { command }],
      ask: ["vscode_askQuestions", choice(question, {})],
      edit: old
        ? ["replace_string_in_file", { filePath, oldString: old, newString: current }]
        : ["create_file", { filePath, content: current }],
    }[name];
    return { tool_use_id: `${id}__vscode-1`, tool_name, tool_input };
  };
  return standIn(stage, {
    file: ".copilot/hooks/tracelet.json",
    common: { session_id: "s1", timestamp: new Date(), cwd: stage.repo.dir, transcript_path },
    late: true,
    prompt(fire, prompt) {
      fire("UserPromptSubmit", { prompt });
      log("user.message", prompt);
    },
    before: (fire, made) => fire("PreToolUse", fields(made)),
    after(fire, made) {
      const answers = JSON.stringify({ answers: { Choice: { selected: [made.answer] } } });
      const tool_response = { ask: answers, edit: "", shell: made.exit ? `Command exited with code ${made.exit}` : "" };
      fire("PostToolUse", { ...fields(made), tool_response: tool_response[made.name] });
    },
    failed: () => undefined,
    reply: (_, text) => log("assistant.message", text),
    stop: (fire) => fire("Stop"),
  });
}

export const STAND_INS: Cast[] = [
  { title: "Copilot in VS Code", tool: "copilot-vscode", start: copilotInVSCode },
  { title: "Cursor", tool: "cursor", start: cursor },
];
