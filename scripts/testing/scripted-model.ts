import { once } from "node:events";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { type Answer, type ChatRequest, protocols, routing, type ToolCall } from "./model-protocols.ts";

/** A function runs when the request arrives, so it can act or wait while the model "thinks". */
export type Step = Answer | (() => Answer | Promise<Answer>);

function onFile(name: string, path: string, args: object = {}): ToolCall {
  return { name, args: { filePath: path, ...args }, v2: { name, args: { path, ...args } } };
}

/** Calls of OpenCode's own tools, in whichever version asks. */
export const tool = {
  read: (path: string): ToolCall => onFile("read", path),
  write: (path: string, content: string): ToolCall => onFile("write", path, { content }),
  edit: (path: string, oldString: string, newString: string): ToolCall =>
    onFile("edit", path, { oldString, newString }),
  /** Offered in place of `write` and `edit` to the model `scripted/gpt-patch`. */
  patch(...lines: string[]): ToolCall {
    const args = { patchText: ["*** Begin Patch", ...lines, "*** End Patch"].join("\n") };
    return { name: "apply_patch", args, v2: { name: "patch", args } };
  },
  bash: (command: string, more: object = {}): ToolCall => ({
    name: "bash",
    args: { command, description: "Run a command", ...more },
    v2: { name: "shell", args: { command, ...more } },
  }),
  /** Version 2 offers the tools of an MCP server only to a script. */
  mcp: (server: string, name: string, args: Record<string, unknown>): ToolCall => ({
    name: `${server}_${name}`,
    args,
    v2: { name: "execute", args: { code: `return await tools.${server}.${name}(${JSON.stringify(args)})` } },
  }),
  question: (question: string, labels: string[]): ToolCall => ({
    name: "question",
    args: {
      questions: [{ question, header: "Choice", options: labels.map((label) => ({ label, description: "" })) }],
    },
  }),
  /** With `resumed`, it gives more work to the subagent of that session. */
  task: (prompt: string, resumed?: string): ToolCall => ({
    name: "task",
    args: { prompt, description: "Delegate", subagent_type: "general", task_id: resumed },
    v2: { name: "subagent", args: { prompt, description: "Delegate", agent: "general", sessionID: resumed } },
  }),
};

/** A language model on loopback that speaks the protocols of the agents and follows scripts. */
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
   * adds itself, carries on with the last script used. The result holds the steps that are still to come.
   */
  script(cue: string, steps: Step[]): readonly Step[] {
    const left = [...steps];
    this.scripts.unshift({ cue, steps: left });
    return left;
  }

  async stop(): Promise<void> {
    this.server.close();
    this.server.closeAllConnections();
    await once(this.server, "close");
  }

  private async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const route = request.url?.split("?")[0] ?? "";
    if (route.endsWith(":generateContent")) {
      response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(routing));
      return;
    }
    const protocol = Object.entries(protocols).find(([end]) => route.endsWith(end))?.[1];
    if (!protocol || request.method !== "POST") return refuse(response, 404, "no such route");
    const body = (await json(request)) as ChatRequest;
    body.model ??= /models\/(.*):/.exec(route)?.[1] ?? "";
    const answer = await this.answer(body, protocol.said(body));
    if (answer.status) return refuse(response, answer.status, "scripted failure");

    response.writeHead(200, { "content-type": "text/event-stream" });
    const isV2 = JSON.stringify(body.tools ?? []).includes('"function":{"name":"execute"');
    const tools = answer.tools?.map((call) => ({ ...((isV2 && call.v2) || call), id: `call_${++this.calls}` }));
    const reply = { tokens: { input: 1000, output: 100 }, ...answer, tools };
    response.end(protocol.stream(reply, `${this.requests.length}`, body.model).join(""));
  }

  private async answer(request: ChatRequest, said: string[]): Promise<Answer> {
    this.requests.push(request);
    // OpenCode 2 leaves the tools in a request for a compaction, and insists on its own headings.
    if (said.at(-1)?.startsWith("You MUST summarize")) return { text: "## Objective\n- Carry on" };
    if (!(request.tools ?? request.input?.[0]?.tools)?.length)
      return typeof this.withoutTools === "function" ? this.withoutTools() : this.withoutTools;
    const cued = said.map((text) => this.scripts.find(({ cue }) => text.includes(cue)));
    this.current = cued.findLast(Boolean)?.steps ?? this.current;
    const step = this.current.shift() ?? {};
    return typeof step === "function" ? step() : step;
  }
}

function refuse(response: ServerResponse, status: number, message: string): void {
  response.writeHead(status, { "content-type": "application/json", "retry-after-ms": "1" });
  response.end(JSON.stringify({ error: { message } }));
}
