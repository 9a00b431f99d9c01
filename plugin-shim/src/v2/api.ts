// The part of OpenCode 2's plugin interface that Tracelet uses. The published types bring in
// OpenCode's whole runtime; the tests hold these to the real program.

import type { Usage } from "../conversation.ts";

export interface Model {
  providerID: string;
  id: string;
}

export interface PromptContent {
  text: string;
  files?: { name?: string }[];
}

/** Messages of other types are stored too, such as those that OpenCode adds for the model. */
export interface StoredMessage extends PromptContent {
  id: string;
  type: string;
  time: { created: number };
}

export interface SessionInfo {
  parentID?: string;
  /** An undo that the next prompt makes final. */
  revert?: { messageID: string };
}

interface AgentInfo {
  model?: Model;
  /** The last rule that matches decides. */
  permissions: { action: string; resource: string; effect: string }[];
}

export interface PromptHook {
  sessionID: string;
  messageID: string;
  prompt: PromptContent;
}

/** Comes before each step. */
export interface ContextHook {
  sessionID: string;
  agent: string;
  model: Model;
  messages: { id?: string }[];
}

/** The calls of a script that `execute` runs all have its id. */
export interface CallSource {
  sessionID: string;
  /** The step. */
  messageID: string;
  id: string;
}

export interface ToolHook extends CallSource {
  tool: string;
  /** A later plugin's hook may replace it. */
  input: unknown;
  result?: { metadata?: { answers?: string[][]; exit?: number | null } };
}

/** Comes before each shell command, the agent's or the user's, and says neither whose it is nor of which session. */
export interface ShellHook {
  command: string;
  timeout: number;
  /** That of the client from which the session was last driven. */
  env: NodeJS.ProcessEnv;
}

export interface ToolContext extends CallSource {
  agent: string;
  signal: AbortSignal;
}

export interface ToolDefinition {
  name: string;
  description: string;
  input: object;
  /** Without this a tool can be called only from a script. */
  options: { codemode: false };
  execute(input: unknown, context: ToolContext): Promise<{ content: string }>;
}

interface PermissionRequest {
  sessionID: string;
  agent?: string;
  action: string;
  resources: string[];
  /** What an answer of "always" allows. */
  save?: string[];
  metadata?: object;
  source?: { type: "tool"; messageID: string; id: string };
}

interface OfStep {
  sessionID: string;
  assistantMessageID: string;
}

interface Payloads {
  "session.deleted": { sessionID: string };
  "session.inbox.delivered": { sessionID: string; inboxID: string };
  "session.revert.committed": { sessionID: string; to: string };
  "session.step.started": OfStep;
  "session.step.ended": OfStep & Usage;
  "session.step.failed": OfStep & Usage;
  "session.text.ended": OfStep & { ordinal: number; text: string };
  "session.tool.failed": OfStep & { id: string };
  "session.compaction.ended": { sessionID: string } & Usage;
  "session.compaction.failed": { sessionID: string } & Usage;
  "session.execution.failed": { sessionID: string };
  "session.execution.interrupted": { sessionID: string };
  "permission.asked": PermissionRequest & { id: string };
  "permission.replied": { requestID: string; reply: "once" | "always" | "reject" };
  "shell.created": { info: { id: string; command: string } };
  "shell.exited": { id: string };
}

/** The events of every folder arrive, a little after the hooks. Those of other types are passed over. */
export type BusEvent = {
  [Type in keyof Payloads]: { id: string; type: Type; data: Payloads[Type] };
}[keyof Payloads];

/** OpenCode waits for a hook, and fails the prompt or the tool if it throws. */
type Hook<Hooks> = <Name extends keyof Hooks>(
  name: Name,
  run: (input: Hooks[Name]) => Promise<void>,
) => Promise<unknown>;

/** How the server tells its terminal interfaces of something. */
export const CHANNEL = { id: "tracelet", methods: {}, events: { notice: { schema: { type: "object" } } } } as const;

export interface Notice {
  message: string;
}

export interface Context {
  location: { directory: string };
  agent: { get(input: { agentID: string }): Promise<{ data: AgentInfo }> };
  event: { subscribe(options: { signal: AbortSignal }): AsyncIterable<BusEvent> };
  experimental: {
    generate: { text(input: { prompt: string; model: Model }): Promise<{ text: string }> };
  };
  permission: { assert(request: PermissionRequest): Promise<void> };
  rpc: {
    register(
      channel: typeof CHANNEL,
      methods: object,
    ): Promise<{ events: { emit(name: "notice", notice: Notice): Promise<void> } }>;
  };
  session: {
    get(input: { sessionID: string }): Promise<SessionInfo>;
    /** The messages since the last compaction. */
    context(input: { sessionID: string }): Promise<StoredMessage[]>;
    hook: Hook<{ prompt: PromptHook; context: ContextHook; "experimental.idle": { sessionID: string } }>;
  };
  shell: { hook: Hook<{ "create.before": ShellHook }> };
  tool: {
    hook: Hook<{ "execute.before": ToolHook; "execute.after": ToolHook }>;
    transform(change: (tools: { add(tool: ToolDefinition): void }) => void): Promise<unknown>;
  };
}

/** What the terminal interface gives its half of a plugin. */
export interface TerminalContext {
  client: {
    rpc(channel: typeof CHANNEL): {
      events: { on(name: "notice", listen: (event: { data: Notice }) => void): () => void };
    };
  };
  ui: { toast: { show(toast: { title: string; message: string; variant: "warning"; duration: number }): void } };
}
