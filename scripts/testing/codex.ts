import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { JsonLines, loopbackOnly } from "./json-lines.ts";
import type { ToolCall } from "./model-protocols.ts";
import { projectRoot, type Sandbox } from "./sandbox.ts";
import type { ScriptedModel } from "./scripted-model.ts";

/** The pinned binary, from the platform's own package. */
export function codexBinary(): string {
  const name = `@openai/codex-${process.platform}-${process.arch}`;
  const vendor = join(projectRoot, "node_modules", name, "vendor");
  if (!existsSync(vendor)) throw new Error(`${name} is not installed: run "npm install"`);
  return join(vendor, readdirSync(vendor)[0] ?? "", "bin", "codex");
}

export function applyPatch(...lines: string[]): ToolCall {
  return { name: "apply_patch", args: ["*** Begin Patch", ...lines, "*** End Patch"].join("\n") };
}

/** An expression for a script of code mode, in which Codex's default model calls most tools. */
export function inScript({ name, args }: ToolCall): string {
  return `tools.${name}(${JSON.stringify(args)})`;
}

interface Message {
  id?: number | string;
  method?: string;
  params?: { threadId?: string };
  result?: unknown;
  error?: { message: string };
}

const isRequest = ({ id, method }: Message): boolean => id !== undefined && method !== undefined;

interface Hook {
  key: string;
  currentHash: string;
  trustStatus: string;
}

/** Codex's app server, driven as its own interfaces drive it. */
export class Codex {
  private requests = 0;
  private thread = "";
  private turn = "";
  /** The session's model: Codex's default, unless `open` names one. */
  model = "";

  private constructor(
    readonly lines: JsonLines<Message>,
    private readonly dir: string,
  ) {}

  static async start(sandbox: Sandbox, model: ScriptedModel, dir: string): Promise<Codex> {
    const settings = [
      'model_provider="scripted"',
      `model_providers.scripted={name="scripted",base_url="${model.url}/v1",wire_api="responses",env_key="DUMMY_KEY"}`,
      "check_for_update_on_startup=false",
      "analytics.enabled=false",
      "feedback.enabled=false",
      // These two are fetched from the network.
      ...["apps", "plugins"].map((feature) => `features.${feature}=false`),
    ];
    mkdirSync(join(sandbox.home, ".codex"), { recursive: true });
    const args = ["app-server", ...settings.flatMap((setting) => ["--config", setting])];
    const env = { ...sandbox.env, ...loopbackOnly(model), DUMMY_KEY: "unused" };
    const codex = new Codex(new JsonLines(codexBinary(), args, dir, env), dir);
    const clientInfo = { name: "tracelet-tests", version: "1" };
    await codex.request("initialize", { clientInfo, capabilities: { experimentalApi: true } });
    return codex;
  }

  async hooks(): Promise<Hook[]> {
    const { data } = await this.request<{ data: { hooks: Hook[] }[] }>("hooks/list", { cwds: [this.dir] });
    return data.flatMap(({ hooks }) => hooks);
  }

  /** Does for the sandbox's user what a person does in /hooks. */
  async trustHooks(): Promise<void> {
    const trusted = (await this.hooks()).map(({ key, currentHash }) => [key, { trusted_hash: currentHash }]);
    const edit = { keyPath: "hooks.state", value: Object.fromEntries(trusted), mergeStrategy: "upsert" };
    await this.request("config/batchWrite", { edits: [edit], reloadUserConfig: true });
  }

  /** Starts a session or resumes one, and returns its id. Codex's own sandbox cannot start in every container. */
  async open(session: { threadId?: string; model?: string } = {}): Promise<string> {
    const params = { ...session, cwd: this.dir, sandbox: "danger-full-access", approvalPolicy: "never" };
    const { thread, model } = await this.request<{ thread: { id: string }; model: string }>(
      `thread/${session.threadId ? "resume" : "start"}`,
      params,
    );
    this.model = model;
    this.thread = thread.id;
    return thread.id;
  }

  /** Sends a prompt and waits for the end of its turn. */
  async prompt(text: string, mode: "default" | "plan" = "default", approvalPolicy = "never"): Promise<void> {
    const { turn } = await this.request<{ turn: { id: string } }>("turn/start", {
      threadId: this.thread,
      input: [{ type: "text", text }],
      approvalPolicy,
      collaborationMode: { mode, settings: { model: this.model } },
    });
    this.turn = turn.id;
    const ended = ({ method, params }: Message): boolean =>
      method === "turn/completed" && params?.threadId === this.thread;
    await this.lines.take("the turn's end", ended);
  }

  /** Waits for a permission prompt or a question, and returns the way to answer it. */
  async asked(): Promise<(result: object) => void> {
    const { id } = await this.lines.take("a request", isRequest);
    return (result) => this.lines.send({ id, result });
  }

  /** As `asked`, without waiting. */
  asking(): { method: string; reply: (result: object) => void } | undefined {
    const { id, method } = this.lines.poll(isRequest) ?? {};
    return method ? { method, reply: (result) => this.lines.send({ id, result }) } : undefined;
  }

  async interrupt(): Promise<void> {
    await this.request("turn/interrupt", { threadId: this.thread, turnId: this.turn });
  }

  end(): Promise<void> {
    return this.lines.end();
  }

  private async request<T>(method: string, params: object): Promise<T> {
    const id = `request-${++this.requests}`;
    this.lines.send({ id, method, params });
    const { result, error } = await this.lines.take(`the answer to ${method}`, (message) => message.id === id);
    if (error) throw new Error(`Codex refused ${method}: ${error.message}`);
    return result as T;
  }
}
