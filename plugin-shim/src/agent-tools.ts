import { relative } from "node:path";
import type { Schema, Tool, ToolAnswer } from "../../wasm/js/api.ts";
import type { Client } from "../../wasm/js/client.ts";
import { TOOLS } from "../../wasm/js/tools.ts";
import type { Notices } from "./notices.ts";
import type { ToolContext, ToolDefinition } from "./opencode.ts";
import { within } from "./recorder.ts";

/** An instance holds tens of megabytes, and most sessions call a tool seldom. */
const KEEP_MS = 120_000;
const EXIT_MS = 1000;
/** `opencode run` exits as soon as it is idle, which is when a refresh begins. */
const REFRESH_EXIT_MS = 10_000;

/** Called just before a tool writes a file. */
type Writing = (context: ToolContext, file: string) => Promise<void>;

/**
 * Connects the core's tools to OpenCode. They run in an instance of their own, as does the
 * refreshing of predicates, so that slow work never stands in front of a hook that records.
 */
export class AgentTools {
  private refreshing: Promise<void> = Promise.resolve();
  private unload: NodeJS.Timeout | undefined;

  constructor(
    private readonly core: Pick<Client, "call" | "close">,
    private readonly dir: string,
    private readonly notices: Pick<Notices, "warn">,
  ) {}

  definitions(writing: Writing): Record<string, ToolDefinition> {
    const define = (tool: Tool): ToolDefinition => ({
      description: tool.description,
      args: tool.input_schema.properties ?? {},
      execute: (args, context) => this.execute(tool, args, context, writing),
    });
    return Object.fromEntries(TOOLS.map((tool) => [tool.name, define(tool)]));
  }

  refreshPredicates(session_id: string): void {
    this.keepLoaded();
    this.refreshing = this.core.call("predicate_refresh", { dir: this.dir, session_id }).then(
      ({ files }) => {
        for (const { path, error } of files) if (error) this.notices.warn(`${path} was not refreshed: ${error}`);
      },
      (error: Error) => this.notices.warn(`predicates were not refreshed: ${error.message}`),
    );
  }

  async close(): Promise<void> {
    clearTimeout(this.unload);
    await within(REFRESH_EXIT_MS, this.refreshing);
    await within(EXIT_MS, this.core.close());
  }

  /** OpenCode applies no permission to a plugin's tool, so each asks for what `read` or `edit` would. */
  private async execute(tool: Tool, args: unknown, context: ToolContext, writing: Writing): Promise<string> {
    const { text, file, files, diff } = await this.call(tool, args, tool.writes, context.abort);
    const patterns = (file ? [file] : (files ?? [])).map((each) => relative(context.worktree, each));
    if (patterns.length === 0) return text;
    const request = { patterns, always: ["*"] };
    if (!tool.writes || !file) {
      await context.ask({ ...request, permission: "read", metadata: {} });
      return text;
    }
    const patch = `--- ${file}\n+++ ${file}\n${diff ?? ""}`;
    await context.ask({ ...request, permission: "edit", metadata: { filepath: file, diff: patch } });
    await writing(context, file);
    context.abort.throwIfAborted();
    // A write that has begun is waited for, so that its window outlasts it.
    return (await this.call(tool, args, false)).text;
  }

  private async call({ name }: Tool, args: unknown, preview: boolean, abort?: AbortSignal): Promise<ToolAnswer> {
    this.keepLoaded();
    const params = { dir: this.dir, name, arguments: args as Record<string, unknown>, preview };
    const answer = await new Promise<ToolAnswer>((resolve, reject) => {
      abort?.addEventListener("abort", () => reject(abort.reason), { once: true });
      this.core.call("call_tool", params).then(resolve, reject);
    });
    if (answer.failed) throw new Error(answer.text);
    return answer;
  }

  private keepLoaded(): void {
    clearTimeout(this.unload);
    this.unload = setTimeout(() => void this.core.close(), KEEP_MS).unref();
  }
}

/** The schema of one of the core's tools, or nothing for any other tool. */
export function schemaOf(name: string): Schema | undefined {
  return TOOLS.find((tool) => tool.name === name)?.input_schema;
}
