import { fileURLToPath } from "node:url";
import { AutoSync } from "../../wasm/js/auto-sync.ts";
import { Client } from "../../wasm/js/client.ts";
import { AgentTools } from "./agent-tools.ts";
import { createHooks } from "./hooks.ts";
import { Notices } from "./notices.ts";
import type { Hooks, PluginInput } from "./opencode.ts";
import { Recorder, waitLimit } from "./recorder.ts";
import { Summaries } from "./summaries.ts";

/**
 * OpenCode starts a plugin once for each route that leads to it, and gives all plugins of a
 * folder one client. The mark is global because two routes may lead to two copies of this file.
 */
const shared = globalThis as { [key: symbol]: WeakSet<object> | undefined };
const key = Symbol.for("tracelet.opencode.clients");
const served = shared[key] ?? new WeakSet();
shared[key] = served;

function beside(name: string): string {
  return fileURLToPath(new URL(name, import.meta.url));
}

async function server({ client, directory }: PluginInput): Promise<Partial<Hooks>> {
  if (served.has(client)) return {};
  served.add(client);
  const notices = new Notices(client);
  const files = { module: beside("tracelet.wasm"), worker: beside("worker.cjs") };
  const core = new Client(files);
  const recorder = new Recorder(core, directory, notices, waitLimit(process.env, notices));
  // Summaries share the recorder's instance, whose queue puts them after a turn's last reply.
  const summaries = new Summaries(core, client.session, directory, notices);
  const tools = new AgentTools(new Client(files), directory, notices);
  recorder.onRefresh = (sessionID) => tools.refreshPredicates(sessionID);
  const sync = new AutoSync(files, {
    folders: () => (recorder.inRepository ? [directory] : []),
    log: (message) => notices.warn(message),
    show: (message) => notices.tell(message),
  });
  return createHooks(recorder, tools, summaries, sync, notices);
}

export default { id: "tracelet", server };
