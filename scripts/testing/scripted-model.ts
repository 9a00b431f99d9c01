import { once } from "node:events";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

export interface ToolCall {
  name: string;
  args: Record<string, unknown>;
}

/** The model's answer to one request. One with tools is followed by another request. */
export interface Answer {
  reasoning?: string;
  text?: string;
  /** Several run in parallel. */
  tools?: ToolCall[];
  /** Defaults to 1000 in and 100 out. */
  tokens?: { input: number; output: number };
  /** Fails the request with this HTTP status. */
  status?: number;
}

/** A function runs when the request arrives, so it can act or wait while the model "thinks". */
export type Step = Answer | (() => Answer | Promise<Answer>);

/** Calls of OpenCode's own tools. */
export const tool = {
  read: (filePath: string): ToolCall => ({ name: "read", args: { filePath } }),
  write: (filePath: string, content: string): ToolCall => ({
    name: "write",
    args: { filePath, content },
  }),
  edit: (filePath: string, oldString: string, newString: string): ToolCall => ({
    name: "edit",
    args: { filePath, oldString, newString },
  }),
  /** Offered in place of `write` and `edit` to the model `scripted/gpt-patch`. */
  patch: (...lines: string[]): ToolCall => ({
    name: "apply_patch",
    args: { patchText: ["*** Begin Patch", ...lines, "*** End Patch"].join("\n") },
  }),
  bash: (command: string): ToolCall => ({
    name: "bash",
    args: { command, description: "Run a command" },
  }),
  question: (question: string, labels: string[]): ToolCall => ({
    name: "question",
    args: {
      questions: [{ question, header: "Choice", options: labels.map((label) => ({ label, description: "" })) }],
    },
  }),
  task: (prompt: string): ToolCall => ({
    name: "task",
    args: { prompt, description: "Delegate", subagent_type: "general" },
  }),
};

export interface ChatRequest {
  model: string;
  messages: { role: string; content: string | { text?: string }[] | null }[];
  tools?: unknown[];
}

/** A language model on loopback that speaks OpenAI's chat protocol and follows scripts. */
export class ScriptedModel {
  /** Every request so far, oldest first. */
  readonly requests: ChatRequest[] = [];
  /** Answers the requests that offer no tools: those for a title, a compaction or a tasklet's summary. */
  withoutTools: Step = { text: "Summary of the session" };
  private readonly scripts: { cue: string; steps: Step[] }[] = [];
  private current: Step[] = [];
  private calls = 0;
  private readonly server: Server = createServer((request, response) => {
    this.serve(request, response).catch((error: unknown) => refuse(response, 400, String(error)));
  });

  static async start(): Promise<ScriptedModel> {
    const model = new ScriptedModel();
    await once(model.server.listen(0, "127.0.0.1"), "listening");
    return model;
  }

  get url(): string {
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  /**
   * Answers a user message that contains `cue` with the steps, one a request, and then with no
   * text. The newest matching script wins. A message that matches none, such as one that OpenCode
   * adds itself, carries on with the last script used.
   */
  script(cue: string, steps: Step[]): void {
    this.scripts.unshift({ cue, steps: [...steps] });
  }

  async stop(): Promise<void> {
    this.server.close();
    this.server.closeAllConnections();
    await once(this.server, "close");
  }

  private async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (request.url !== "/v1/chat/completions") return refuse(response, 404, "no such route");
    const answer = await this.answer((await json(request)) as ChatRequest);
    if (answer.status) return refuse(response, answer.status, "scripted failure");

    response.writeHead(200, { "content-type": "text/event-stream" });
    const send = (delta: object, finish?: string, usage?: object): void => {
      const chunk = { choices: [{ index: 0, delta, finish_reason: finish }], usage };
      response.write(`data: ${JSON.stringify(chunk)}\n\n`);
    };
    if (answer.reasoning) send({ reasoning_content: answer.reasoning });
    if (answer.text) send({ content: answer.text });
    for (const [index, { name, args }] of (answer.tools ?? []).entries()) {
      const call = { name, arguments: JSON.stringify(args) };
      send({ tool_calls: [{ index, id: `call_${++this.calls}`, type: "function", function: call }] });
    }
    const { input, output } = answer.tokens ?? { input: 1000, output: 100 };
    send({}, answer.tools ? "tool_calls" : "stop", {
      prompt_tokens: input,
      completion_tokens: output,
      total_tokens: input + output,
    });
    response.end("data: [DONE]\n\n");
  }

  private async answer(request: ChatRequest): Promise<Answer> {
    const { messages, tools } = request;
    this.requests.push(request);
    if (!tools?.length) return typeof this.withoutTools === "function" ? this.withoutTools() : this.withoutTools;
    const content = messages.filter(({ role }) => role === "user").at(-1)?.content ?? "";
    const said = typeof content === "string" ? content : content.map(({ text }) => text).join("\n");
    this.current = this.scripts.find(({ cue }) => said.includes(cue))?.steps ?? this.current;
    const step = this.current.shift() ?? {};
    return typeof step === "function" ? step() : step;
  }
}

function refuse(response: ServerResponse, status: number, message: string): void {
  response.writeHead(status, { "content-type": "application/json", "retry-after-ms": "1" });
  response.end(JSON.stringify({ error: { message } }));
}
