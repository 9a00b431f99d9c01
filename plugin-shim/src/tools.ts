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

/** The files that a call can change: none, any, or only those listed. */
export type Reach = "none" | "any" | string[];

/** A tool or arguments that are not known here can change any file. */
export function reach(tool: string, args: unknown): Reach {
  if (READ_ONLY.has(tool)) return "none";
  const { filePath, patchText } = (args ?? {}) as Record<string, unknown>;
  let paths: string[] = [];
  if ((tool === "edit" || tool === "write") && typeof filePath === "string") {
    paths = [filePath];
  } else if (tool === "apply_patch" && typeof patchText === "string") {
    paths = Array.from(patchText.matchAll(PATCH_HEADER), ([, path = ""]) => path.trim());
  }
  paths = [...new Set(paths)].filter((path) => path !== "");
  return paths.length > 0 ? paths : "any";
}
