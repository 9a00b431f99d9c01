// Claude Code's hooks as a target of the set-up.

import { hookTarget } from "./hooks.ts";
import { parse, property } from "./jsonc.ts";
import type { Target } from "./target.ts";

export const claudeCode: Target = hookTarget({
  title: "Claude Code",
  agent: "claude-code",
  program: "claude",
  variable: "CLAUDE_CONFIG_DIR",
  folder: ".claude",
  file: "settings.json",

  obstacle({ path, text }) {
    const root = parse(text);
    if (!root || property(root, "disableAllHooks")?.value !== true) return undefined;
    return { status: "broken", detail: "disableAllHooks turns all hooks off", fix: `Remove it from ${path}.` };
  },
});
