// The messages between the Decisions view and its page.

import type { Predicate } from "../../../wasm/js/api.ts";

export type Shown =
  | { kind: "no-file" }
  | { kind: "failed"; message: string }
  | { kind: "none"; name: string }
  | { kind: "predicate"; name: string; predicate: Predicate; stale?: string };

/** A relationship is named by its place in the list, so the page can ask for no other file. */
export type FromPage = { type: "ready" | "generate" | "open" } | { type: "follow"; index: number };
