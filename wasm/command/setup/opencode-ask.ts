// Starts OpenCode with the user's settings, to see whether it loads the plugin.

import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { LOADED, PROBE } from "./opencode-probe.ts";
import { askAgent } from "./programs.ts";

interface Plugin {
  id?: string;
  state: { status: string };
}

/** Version 2 would start the user's MCP servers as it opens a folder. */
const NO_MCP = { experimental: { policies: [{ action: "mcp.use", resource: "*", effect: "deny" }] } };

/** It stays off the network, and away from the user's sessions, which a second server would migrate or resume. */
function apart(env: NodeJS.ProcessEnv, scratch: string): NodeJS.ProcessEnv {
  return {
    ...env,
    XDG_DATA_HOME: join(scratch, "data"),
    XDG_STATE_HOME: join(scratch, "state"),
    OPENCODE_DB: undefined,
    OPENCODE_DISABLE_AUTOUPDATE: "1",
    OPENCODE_DISABLE_MODELS_FETCH: "1",
    npm_config_offline: "true",
  };
}

function loadsInVersion1(program: string, env: NodeJS.ProcessEnv): Promise<boolean> {
  return askAgent(
    [program, "debug", "config"],
    (scratch) => ({ ...apart(env, scratch), [PROBE]: "1" }),
    async ({ ended }) => (await ended()).stderr.includes(LOADED),
  );
}

/** `opencode plugin list` would need the shared service: a server that has just started lists nothing for a while. */
function loadsInVersion2(program: string, env: NodeJS.ProcessEnv): Promise<boolean> {
  const password = randomUUID();
  const headers = { authorization: `Basic ${btoa(`opencode:${password}`)}` };
  return askAgent(
    [program, "serve", "--stdio", "--port", "0"],
    (scratch) => ({
      ...apart(env, scratch),
      OPENCODE_PASSWORD: password,
      OPENCODE_CONFIG_CONTENT: JSON.stringify(NO_MCP),
    }),
    async ({ lines, ended }) => {
      const { url } = JSON.parse((await lines[Symbol.asyncIterator]().next()).value);
      let plugins: Plugin[] = [];
      while (plugins.length === 0) {
        await sleep(100);
        const response = await fetch(`${url}/api/plugin`, { headers });
        if (response.status !== 503) plugins = (await response.json()).data;
      }
      await ended();
      return plugins.some(({ id, state }) => id === "tracelet" && state.status === "active");
    },
  );
}

export function loadsPlugin(program: string, major: number, env: NodeJS.ProcessEnv): Promise<boolean> {
  return (major < 2 ? loadsInVersion1 : loadsInVersion2)(program, env);
}
