// Claude Code's hooks as a target of the set-up.

import { join } from "node:path";
import { homeOf } from "./home.ts";
import { hookTarget } from "./hooks.ts";
import { parse, property } from "./jsonc.ts";
import type { Agent } from "./target.ts";

export const claudeCode: Agent = hookTarget({
  title: "Claude Code",
  agent: "claude-code",
  program: "claude",
  folder: (env) => env.CLAUDE_CONFIG_DIR || join(homeOf(env), ".claude"),
  file: "settings.json",

  obstacle({ path, text }) {
    const root = parse(text);
    if (!root || property(root, "disableAllHooks")?.value !== true) return undefined;
    return { status: "broken", detail: "disableAllHooks turns all hooks off", fix: `Remove it from ${path}.` };
  },
});
