import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import type { Event, Question } from "../../wasm/js/api.ts";
import { type Files, type Folder, projectRoot, type Sandbox } from "./sandbox.ts";

/** A prompt and what came of it. Unless `type` says otherwise, with `files` it is a build prompt, and without them a plan. */
export interface Turn {
  text: string;
  type?: "plan" | "build";
  reply?: string;
  question?: Question;
  files?: Files;
  minutesAgo?: number;
  cost?: number;
}

/** Plays an agent's session through `tracelet record`, for when the editor is the subject and OpenCode is not. */
export class Recorder {
  private readonly session: string = randomUUID();
  private prompts = 0;

  constructor(
    private readonly sandbox: Sandbox,
    private readonly repository: Folder,
    private readonly model = "local/coder-32b",
  ) {}

  play(...turns: Turn[]): void {
    // Each batch costs a process, so events wait until a file has to be written.
    const events: Event[] = [];
    for (const { text, reply, question, files, minutesAgo = 0, cost, type = files ? "build" : "plan" } of turns) {
      const prompt_id = `prompt-${++this.prompts}`;
      const timestamp = new Date(Date.now() - minutesAgo * 60_000).toISOString();
      events.push({ event: "prompt", prompt_id, type, text, timestamp, model: this.model });
      if (question) events.push({ event: "question", prompt_id, ...question });
      if (files) {
        this.send(...events.splice(0), { event: "tool-start", call_id: prompt_id, paths: Object.keys(files) });
        this.repository.write(files);
        events.push({ event: "tool-end", call_id: prompt_id });
      }
      if (reply) events.push({ event: "reply", prompt_id, text: reply });
      if (cost) events.push({ event: "usage", prompt_id, cost });
    }
    this.send(...events);
  }

  /** Plays a prompt with one shell call, which lasts as long as `during`. */
  async shell(text: string, during: () => Promise<void>): Promise<void> {
    const id = `prompt-${++this.prompts}`;
    this.send(
      { event: "prompt", prompt_id: id, type: "build", text, timestamp: new Date().toISOString() },
      { event: "tool-start", call_id: id },
    );
    await during();
    this.send({ event: "tool-end", call_id: id });
  }

  /** Adds a reply to the latest prompt, as a model does once its edits are done. */
  reply(text: string): void {
    this.send({ event: "reply", prompt_id: `prompt-${this.prompts}`, text });
  }

  /** Adds shell calls that change nothing to the latest prompt, each with its exit code. */
  ran(...commands: [string, number][]): void {
    this.send(
      ...commands.flatMap(([command, exit_code]): Event[] => {
        const call_id = randomUUID();
        return [
          { event: "tool-start", call_id, command },
          { event: "tool-end", call_id, exit_code },
        ];
      }),
    );
  }

  private send(...events: Event[]): void {
    execFileSync(process.execPath, [join(projectRoot, "dist", "tracelet.js"), "record"], {
      cwd: this.repository.dir,
      env: this.sandbox.env,
      input: events.map((event) => `${JSON.stringify({ ...event, session_id: this.session })}\n`).join(""),
    });
  }
}
