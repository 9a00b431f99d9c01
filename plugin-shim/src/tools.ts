import { AGENTS } from "../../wasm/js/agents.ts";
import type { Event } from "../../wasm/js/api.ts";
import { schemaOf } from "./agent-tools.ts";

/** By OpenCode's major version, from 1. */
const TABLES = AGENTS.find(({ names }) => names.includes("opencode"))?.tools ?? [];

const PATCH_HEADER = /^\*\*\* (?:Add File|Update File|Delete File|Move to):([^\n]*)/gm;

/** What is known of a call before it runs. Without paths it can change any file. */
export type Reach = Pick<Event, "paths" | "command" | "dir">;

/** Gives nothing for a call that only reads. An unknown tool, or unknown arguments, may do anything. */
export function reach(version: 1 | 2, tool: string, args: unknown): Reach | undefined {
  const table = TABLES[version - 1];
  // A tool of Tracelet's that writes opens its own window, once the core has named the file.
  if (table?.readOnly.includes(tool) || schemaOf(tool)) return undefined;
  const { command, patchText, workdir, ...others } = (args ?? {}) as Record<string, unknown>;
  if (table?.shell.includes(tool) && typeof command === "string") {
    return typeof workdir === "string" && workdir !== "" ? { command, dir: workdir } : { command };
  }
  let paths: string[] = [];
  if (table?.edit?.includes(tool)) {
    paths = (table.fileArguments ?? []).map((name) => others[name]).filter((file) => typeof file === "string");
  } else if (table?.patch?.includes(tool) && typeof patchText === "string") {
    paths = Array.from(patchText.matchAll(PATCH_HEADER), ([, path = ""]) => path.trim());
  }
  paths = [...new Set(paths)].filter((path) => path !== "");
  return paths.length > 0 ? { paths } : {};
}
