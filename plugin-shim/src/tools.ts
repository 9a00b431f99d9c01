import type { Event } from "../../wasm/js/api.ts";
import { schemaOf } from "./agent-tools.ts";

/** OpenCode's own tools that change no file. A subagent's calls are reported one by one. */
const READ_ONLY = new Set([
  "codesearch",
  "glob",
  "grep",
  "invalid",
  "list",
  "list_mcp_resource_templates",
  "list_mcp_resources",
  "lsp",
  "plan_enter",
  "plan_exit",
  "question",
  "read",
  "read_mcp_resource",
  "skill",
  "task",
  "todoread",
  "todowrite",
  "webfetch",
  "websearch",
]);

const PATCH_HEADER = /^\*\*\* (?:Add File|Update File|Delete File|Move to):([^\n]*)/gm;

/** What is known of a call before it runs. Without paths it can change any file. */
export type Reach = Pick<Event, "paths" | "command" | "dir">;

/** Gives nothing for a call that only reads. An unknown tool, or unknown arguments, may do anything. */
export function reach(tool: string, args: unknown): Reach | undefined {
  // A tool of Tracelet's that writes opens its own window, once the core has named the file.
  if (READ_ONLY.has(tool) || schemaOf(tool)) return undefined;
  const { command, filePath, patchText, workdir } = (args ?? {}) as Record<string, unknown>;
  if (tool === "bash" && typeof command === "string") {
    return typeof workdir === "string" && workdir !== "" ? { command, dir: workdir } : { command };
  }
  let paths: string[] = [];
  if ((tool === "edit" || tool === "write") && typeof filePath === "string") {
    paths = [filePath];
  } else if (tool === "apply_patch" && typeof patchText === "string") {
    paths = Array.from(patchText.matchAll(PATCH_HEADER), ([, path = ""]) => path.trim());
  }
  paths = [...new Set(paths)].filter((path) => path !== "");
  return paths.length > 0 ? { paths } : {};
}
