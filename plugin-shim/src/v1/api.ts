// The part of OpenCode 1's plugin interface that Tracelet uses. The published types bring in
// OpenCode's whole runtime and describe older events; the tests hold these to the real program.

import type { Question, Usage } from "../conversation.ts";

export interface PluginInput {
  /** Where the agent works, and what its relative paths start from. */
  directory: string;
  client: {
    app: { log(options: { body: LogEntry }): Promise<unknown> };
    tui: { showToast(options: { body: Toast }): Promise<unknown> };
    session: SessionApi;
  };
}

/** OpenCode's client does not throw when a request is refused. */
export interface Outcome<T> {
  data?: T;
  error?: unknown;
}

interface SessionInfo {
  id: string;
  title: string;
  parentID?: string;
  time: { created: number };
}

interface PromptBody {
  model: UserMessage["model"];
  system: string;
  /** Permissions, by pattern. */
  tools: Record<string, boolean>;
  parts: { type: "text"; text: string }[];
}

export interface SessionApi {
  create(options: { body: { parentID: string; title: string } }): Promise<Outcome<SessionInfo>>;
  list(options: { query: { search: string } }): Promise<Outcome<SessionInfo[]>>;
  prompt(options: {
    path: { id: string };
    body: PromptBody;
  }): Promise<Outcome<{ info: { error?: { name: string } }; parts: Part[] }>>;
  abort(options: { path: { id: string } }): Promise<Outcome<boolean>>;
  delete(options: { path: { id: string } }): Promise<Outcome<boolean>>;
}

interface LogEntry {
  service: string;
  level: "warn" | "error";
  message: string;
}

interface Toast {
  title: string;
  message: string;
  variant: "warning";
}

export interface Config {
  /** "provider/model", for chores such as titles. */
  small_model?: string;
  agent?: Record<string, { permission?: { edit?: unknown } } | undefined>;
}

export interface UserMessage {
  role: "user";
  id: string;
  sessionID: string;
  agent: string;
  model: { providerID: string; modelID: string };
  time: { created: number };
}

/** One step of a turn. */
export interface AssistantMessage {
  role: "assistant";
  id: string;
  sessionID: string;
  /** The user message being served. */
  parentID: string;
  /** Set on the summary that a compaction writes. */
  summary?: boolean;
  time: { completed?: number };
}

interface PartOf {
  id: string;
  sessionID: string;
  messageID: string;
}

export interface TextPart extends PartOf {
  type: "text";
  text: string;
  /** Added by OpenCode or a plugin, for the model's eyes. */
  synthetic?: boolean;
  /** Shown to the user, and never to the model. */
  ignored?: boolean;
  time?: { end?: number };
}

export interface ToolPart extends PartOf {
  type: "tool";
  tool: string;
  callID: string;
  state: {
    status: "pending" | "running" | "completed" | "error";
    error?: string;
    metadata?: { interrupted?: boolean; sessionId?: string };
  };
}

/** Parts of other types arrive too, reasoning among them, and are passed over. */
export type Part =
  | TextPart
  | ToolPart
  | (PartOf & Usage & { type: "step-finish" })
  | (PartOf & { type: "subtask"; prompt: string })
  | (PartOf & { type: "file"; filename?: string });

export interface ToolCall {
  sessionID: string;
  callID: string;
}

export interface ToolContext extends ToolCall {
  worktree: string;
  abort: AbortSignal;
  /** Applies the agent's permissions, asking the user if they say so. It rejects on a refusal. */
  ask(request: { permission: string; patterns: string[]; always: string[]; metadata: object }): Promise<void>;
}

export interface ToolDefinition {
  description: string;
  /** A JSON schema for each argument. OpenCode makes them all required, and checks none. */
  args: Record<string, object>;
  execute(args: unknown, context: ToolContext): Promise<string>;
}

export interface QuestionRequest {
  id: string;
  sessionID: string;
  questions: Question[];
}

export interface PermissionRequest {
  id: string;
  sessionID: string;
  tool?: { callID: string };
}

interface Payloads {
  "session.created": { info: { id: string; parentID?: string } };
  "session.deleted": { info: { id: string } };
  "session.idle": { sessionID: string };
  "message.updated": { info: UserMessage | AssistantMessage };
  "message.removed": { sessionID: string; messageID: string };
  "message.part.updated": { part: Part };
  "question.asked": QuestionRequest;
  "question.replied": { requestID: string; answers: string[][] };
  "question.rejected": { requestID: string };
  "permission.asked": PermissionRequest;
  "permission.replied": { requestID: string; reply: "once" | "always" | "reject" };
}

/** Events of other types arrive too, and are passed over. */
export type BusEvent = {
  [Type in keyof Payloads]: { type: Type; properties: Payloads[Type] };
}[keyof Payloads];

/** OpenCode waits for every hook but `event`, which it calls as it publishes and then forgets. */
export interface Hooks {
  tool: Record<string, ToolDefinition>;
  "tool.definition"(input: { toolID: string }, output: { jsonSchema?: object }): Promise<void>;
  "experimental.chat.system.transform"(input: { sessionID?: string }, output: { system: string[] }): Promise<void>;
  config(config: Config): Promise<void>;
  event(input: { event: BusEvent }): Promise<void>;
  dispose(): Promise<void>;
  "command.execute.before"(input: { sessionID: string; command: string; arguments: string }): Promise<void>;
  "chat.message"(input: unknown, output: { message: UserMessage; parts: Part[] }): Promise<void>;
  "tool.execute.before"(input: ToolCall & { tool: string }, output: { args: unknown }): Promise<void>;
  "tool.execute.after"(input: ToolCall, output?: { metadata?: { exit?: number | null } }): Promise<void>;
  /** Runs before each shell command. A terminal's has no call. */
  "shell.env"(input: Partial<ToolCall>): Promise<void>;
}
