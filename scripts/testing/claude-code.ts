import { existsSync } from "node:fs";
import { join } from "node:path";
import { JsonLines, loopbackOnly } from "./json-lines.ts";
import { projectRoot, type Sandbox } from "./sandbox.ts";
import type { ScriptedModel } from "./scripted-model.ts";

/** The pinned binary. It comes from the platform's own package, which needs no install script. */
export function claudeCodeBinary(): string {
  const name = `@anthropic-ai/claude-code-${process.platform}-${process.arch}`;
  const binary = join(projectRoot, "node_modules", name, "claude");
  if (!existsSync(binary)) throw new Error(`${name} is not installed: run "npm install"`);
  return binary;
}

interface Message {
  type: string;
  session_id: string;
  request_id: string;
  request: { input: object; tool_name: string };
}

type Reply = (behavior: "allow" | "deny", added?: object) => void;

const isRequest = ({ type }: Message): boolean => type === "control_request";

/** One session of Claude Code, driven as its SDK and its editor extensions drive it. */
export class ClaudeCode {
  readonly lines: JsonLines<Message>;

  constructor(sandbox: Sandbox, model: ScriptedModel, dir: string, ...args: string[]) {
    const protocol = ["--input-format=stream-json", "--output-format=stream-json", "--permission-prompt-tool=stdio"];
    const words = ["--print", "--verbose", ...protocol, ...args];
    this.lines = new JsonLines(claudeCodeBinary(), words, dir, {
      ...sandbox.env,
      ...loopbackOnly(model),
      ANTHROPIC_BASE_URL: model.url,
      ANTHROPIC_API_KEY: "unused",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      DISABLE_AUTOUPDATER: "1",
      DISABLE_TELEMETRY: "1",
    });
  }

  /** Sends a prompt, waits for the end of its turn, and returns the session's id. */
  prompt(text: string): Promise<string> {
    this.lines.send({ type: "user", message: { role: "user", content: text } });
    return this.turnEnded();
  }

  async turnEnded(): Promise<string> {
    return (await this.lines.take("the turn's end", ({ type }) => type === "result")).session_id;
  }

  /** Waits for a permission prompt or a question, and returns the way to answer it. */
  async asked(): Promise<Reply> {
    return this.replyTo(await this.lines.take("a request", isRequest));
  }

  /** As `asked`, without waiting. */
  asking(): { tool: string; reply: Reply } | undefined {
    const message = this.lines.poll(isRequest);
    return message && { tool: message.request.tool_name, reply: this.replyTo(message) };
  }

  private replyTo({ request_id, request }: Message): Reply {
    return (behavior, added) => {
      const response = { behavior, message: "Not now.", updatedInput: { ...request.input, ...added } };
      this.lines.send({ type: "control_response", response: { subtype: "success", request_id, response } });
    };
  }

  interrupt(): void {
    this.lines.send({ type: "control_request", request_id: "stop", request: { subtype: "interrupt" } });
  }

  end(): Promise<void> {
    return this.lines.end();
  }
}
