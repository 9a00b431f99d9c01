import { relative } from "node:path";
import type { Schema, Tool, ToolAnswer } from "../../wasm/js/api.ts";
import type { Client } from "../../wasm/js/client.ts";
import { TOOLS } from "../../wasm/js/tools.ts";
import type { Notices } from "./notices.ts";
import { unlessAborted, within } from "./waiting.ts";

/** An instance holds tens of megabytes, and most sessions call a tool seldom. */
const KEEP_MS = 120_000;
const EXIT_MS = 1000;
/** `opencode run` exits as soon as it is idle, which is when a refresh begins. */
const REFRESH_EXIT_MS = 10_000;

/** What a version of OpenCode gives one call of a tool. */
export interface Caller {
  /** What OpenCode's permissions take paths from. */
  root: string;
  signal: AbortSignal;
  /** Applies the agent's permissions, asking the user if they say so. It rejects on a refusal. */
  permit(action: "read" | "edit", paths: string[], change?: { file: string; patch: string }): Promise<void>;
  /** Called just before the tool writes a file. */
  writing(file: string): Promise<void>;
}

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

  refreshPredicates(session_id: string): void {
    this.keepLoaded();
    this.refreshing = this.core.call("predicate_refresh", { dir: this.dir, session_id }).then(
      ({ files }) => {
        for (const { path, error } of files) if (error) this.notices.warn(`${path} was not refreshed: ${error}`);
      },
      (error: Error) => this.notices.warn(`predicates were not refreshed: ${error.message}`),
    );
  }

  refreshed(): Promise<void> {
    return this.refreshing;
  }

  async close(): Promise<void> {
    clearTimeout(this.unload);
    await within(REFRESH_EXIT_MS, this.refreshing);
    await within(EXIT_MS, this.core.close());
  }

  /** OpenCode applies no permission to a plugin's tool, so each asks for what `read` or `edit` would. */
  async execute(tool: Tool, args: unknown, { root, signal, permit, writing }: Caller): Promise<string> {
    const { text, file, files, diff } = await unlessAborted(signal, () => this.call(tool, args, tool.writes));
    const paths = (file ? [file] : (files ?? [])).map((each) => relative(root, each));
    if (paths.length === 0) return text;
    if (!tool.writes || !file) {
      await permit("read", paths);
      return text;
    }
    await permit("edit", paths, { file, patch: `--- ${file}\n+++ ${file}\n${diff ?? ""}` });
    await writing(file);
    signal.throwIfAborted();
    // A write that has begun is waited for, so that its window outlasts it.
    return (await this.call(tool, args, false)).text;
  }

  private async call({ name }: Tool, args: unknown, preview: boolean): Promise<ToolAnswer> {
    this.keepLoaded();
    const params = { dir: this.dir, name, arguments: args as Record<string, unknown>, preview };
    const answer = await this.core.call("call_tool", params);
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
