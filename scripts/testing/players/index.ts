import { claudeCode } from "./claude-code.ts";
import { codex } from "./codex.ts";
import { copilot } from "./copilot.ts";
import { gemini } from "./gemini.ts";
import { openCode } from "./opencode.ts";
import type { Player, Stage } from "./player.ts";

export interface Cast {
  title: string;
  /** Its name in Tracelet. */
  tool: string;
  start(stage: Stage): Promise<Player>;
}

/** The agents that the tests run for real. */
export const REAL: Cast[] = [
  { title: "OpenCode 1", tool: "opencode", start: (stage) => openCode(1, stage) },
  { title: "OpenCode 2", tool: "opencode", start: (stage) => openCode(2, stage) },
  { title: "Claude Code", tool: "claude-code", start: claudeCode },
  { title: "Codex", tool: "codex", start: codex },
  { title: "Gemini CLI", tool: "gemini", start: gemini },
  { title: "Copilot CLI", tool: "copilot", start: copilot },
];
