// The offer to import the current repository's past sessions.

import type { Finding } from "../../js/api.ts";
import type { Client } from "../../js/client.ts";

/** Counting can start OpenCode. An offer is not worth a longer wait than this. */
const PATIENCE_MS = 20_000;

/** The offer, if there is something to import. It never rejects: what cannot be counted is not offered. */
export async function offerImport(client: Client, dir: string): Promise<Required<Finding> | undefined> {
  const timer = setTimeout(() => client.cancel(), PATIENCE_MS);
  const { sessions } = await client.call("past_sessions", { dir }).catch(() => ({ sessions: 0 }));
  clearTimeout(timer);
  if (sessions === 0) return undefined;
  return {
    name: "Past sessions",
    status: "ok",
    detail: `Found ${sessions} past ${sessions === 1 ? "session" : "sessions"} of this repository.`,
    fix: `To give ${sessions === 1 ? "its" : "their"} lines an answer, run: tracelet import`,
  };
}

/** The same, but only where nothing is traced yet. */
export async function offerFirstImport(client: Client, dir: string): ReturnType<typeof offerImport> {
  const status = await client.call("status", { dir }).catch(() => undefined);
  return status && !status.traced ? offerImport(client, dir) : undefined;
}
