// What the user's agents say of themselves, for the core's diagnosis.

import { AGENTS } from "../../js/agents.ts";
import type { AgentSetup } from "../../js/api.ts";
import { codexTrust } from "./codex.ts";
import { hookTarget, type Trust } from "./hooks.ts";
import { openCode } from "./opencode.ts";
import { versionOf } from "./programs.ts";
import { type Agent, broken, type Place } from "./target.ts";

const TRUST: Record<string, Trust> = { codex: codexTrust };

export const agents: Agent[] = [
  openCode,
  ...AGENTS.flatMap(({ names: [id], title, setup }) => (setup ? [hookTarget(id, title, setup, TRUST[id])] : [])),
];

/** It never rejects: what goes wrong is a finding. */
export async function inspect(agent: Agent, place: Place): Promise<AgentSetup> {
  const program = agent.program(place);
  const version = program && (await versionOf(program, place.env));
  const entry = await agent.check(place, { program, version }).then(
    (finding) => ({ name: agent.name, ...finding }),
    (cause: unknown) => broken(agent.name, cause),
  );
  return { tool: agent.id, present: Boolean(program || agent.hasFolder?.(place.env)), program, version, entry };
}

export function inspectAgents(place: Place): Promise<AgentSetup[]> {
  return Promise.all(agents.map((agent) => inspect(agent, place)));
}
