// Codex's hooks as a target of the set-up. Whether to trust them is for the user to tell Codex.

import { dirname, join } from "node:path";
import { hookTarget } from "./hooks.ts";
import { readSettings } from "./settings-file.ts";
import type { Target } from "./target.ts";

export const codex: Target = hookTarget({
  title: "Codex",
  agent: "codex",
  program: "codex",
  variable: "CODEX_HOME",
  folder: ".codex",
  file: "hooks.json",

  // Codex files its trust under a hook's event and place. Whether the hash there is current, only Codex knows.
  obstacle({ path }, installed, changed) {
    const { text } = readSettings(join(dirname(path), "config.toml"));
    const trusted = installed.every(({ event, place }) =>
      text.includes(["hooks.json", event.replace(/\B[A-Z]/g, "_$&").toLowerCase(), ...place].join(":")),
    );
    if (trusted && !changed) return undefined;
    const fix = "Start codex, enter /hooks, and trust the hooks that run tracelet.";
    return { status: "warning", detail: "Codex runs no hook until you trust it", fix };
  },

  afterRemoval(removed) {
    const moved = removed.some(({ group }) => group.parent?.children?.at(-1) !== group);
    return moved ? "Hooks of yours have moved up, so Codex needs your trust again: enter /hooks." : undefined;
  },
});
