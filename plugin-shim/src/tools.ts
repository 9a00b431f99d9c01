import type { Event } from "../../wasm/js/api.ts";
import { schemaOf } from "./agent-tools.ts";

interface Table {
  /** OpenCode's own tools that change no file. The calls of a subagent or a script are reported one by one. */
  readOnly: string;
  shell: string;
  patch: string;
  /** The argument that names the file of `edit` and `write`. */
  file: string;
}

/** By OpenCode's major version. */
const TABLES = {
  1: {
    readOnly: `codesearch glob grep invalid list list_mcp_resource_templates list_mcp_resources lsp plan_enter plan_exit
      question read read_mcp_resource skill task todoread todowrite webfetch websearch`,
    shell: "bash",
    patch: "apply_patch",
    file: "filePath",
  },
  2: {
    readOnly: `execute glob grep opencode_list_mcp_resources opencode_models opencode_read_mcp_resource
      opencode_session_move opencode_session_rename opencode_worktree_create opencode_worktree_list
      opencode_worktree_remove question read skill subagent webfetch websearch`,
    shell: "shell",
    patch: "patch",
    file: "path",
  },
} satisfies Record<number, Table>;

const PATCH_HEADER = /^\*\*\* (?:Add File|Update File|Delete File|Move to):([^\n]*)/gm;

/** What is known of a call before it runs. Without paths it can change any file. */
export type Reach = Pick<Event, "paths" | "command" | "dir">;

/** Gives nothing for a call that only reads. An unknown tool, or unknown arguments, may do anything. */
export function reach(version: keyof typeof TABLES, tool: string, args: unknown): Reach | undefined {
  const table = TABLES[version];
  // A tool of Tracelet's that writes opens its own window, once the core has named the file.
  if (table.readOnly.split(/\s+/).includes(tool) || schemaOf(tool)) return undefined;
  const { command, [table.file]: file, patchText, workdir } = (args ?? {}) as Record<string, unknown>;
  if (tool === table.shell && typeof command === "string") {
    return typeof workdir === "string" && workdir !== "" ? { command, dir: workdir } : { command };
  }
  let paths: string[] = [];
  if ((tool === "edit" || tool === "write") && typeof file === "string") {
    paths = [file];
  } else if (tool === table.patch && typeof patchText === "string") {
    paths = Array.from(patchText.matchAll(PATCH_HEADER), ([, path = ""]) => path.trim());
  }
  paths = [...new Set(paths)].filter((path) => path !== "");
  return paths.length > 0 ? { paths } : {};
}
