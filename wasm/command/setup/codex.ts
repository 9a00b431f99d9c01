// Whether Codex trusts its hooks, which is for the user to tell it.

import { dirname, join } from "node:path";
import type { Trust } from "./hooks.ts";
import { askAgent } from "./programs.ts";
import { readSettings } from "./settings-file.ts";

const TRUST = "Start codex, enter /hooks, and trust the hooks that run tracelet.";

interface ListedHook {
  command?: string;
  enabled: boolean;
  trustStatus: string;
}

/** Asks Codex's app server, as its own /hooks does. The two features would go to the network. */
function listHooks(program: string, env: NodeJS.ProcessEnv): Promise<ListedHook[]> {
  return askAgent(
    [program, "app-server", "--config=features.apps=false", "--config=features.plugins=false"],
    () => env,
    async ({ send, lines, ended }) => {
      const params = { clientInfo: { name: "tracelet", version: "1" }, capabilities: { experimentalApi: true } };
      send(JSON.stringify({ id: 1, method: "initialize", params }));
      for await (const line of lines) {
        const { id, result } = JSON.parse(line);
        if (id === 1) send(JSON.stringify({ id: 2, method: "hooks/list", params: {} }));
        if (id === 2) return result.data.flatMap(({ hooks }: { hooks: ListedHook[] }) => hooks);
      }
      throw new Error((await ended()).stderr);
    },
  );
}

export const codexTrust: Trust = {
  // Codex files its trust under a hook's event and place. Whether the hash there is current, only Codex knows.
  obstacle({ path }, installed, changed) {
    const { text } = readSettings(join(dirname(path), "config.toml"));
    const trusted = installed.every(({ event, place }) =>
      text.includes(["hooks.json", event.replace(/\B[A-Z]/g, "_$&").toLowerCase(), ...place].join(":")),
    );
    if (trusted && !changed) return undefined;
    return { status: "warning", detail: "Codex runs no hook until you trust it", fix: TRUST };
  },

  async ask(program, env) {
    const ours = (await listHooks(program, env)).filter(({ command = "" }) => /tracelet.* hook codex/.test(command));
    if (ours.length === 0) {
      const fix = "See that config.toml does not turn the feature hooks off.";
      return { status: "broken", detail: "Codex says that it has none of them", fix };
    }
    const idle = ours.filter(({ enabled, trustStatus }) => !enabled || !["trusted", "managed"].includes(trustStatus));
    if (idle.length === 0) return { status: "ok", detail: "Codex says that it runs them" };
    const detail = `Codex says that ${idle.length} of the ${ours.length} are untrusted or turned off`;
    return { status: "broken", detail, fix: TRUST };
  },

  afterRemoval(removed) {
    const moved = removed.some(({ group }) => group.parent?.children?.at(-1) !== group);
    return moved ? "Hooks of yours have moved up, so Codex needs your trust again: enter /hooks." : undefined;
  },
};
