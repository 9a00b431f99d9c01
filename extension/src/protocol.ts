// The messages between the extension and the page in its panel.

import type { Tasklet } from "../../wasm/js/api.ts";

/** Something that a button on the page can ask for. The page cannot name a command. */
export type Action = "show" | "retry" | "log";

/** What the panel says when it has no tasklet to list. */
export interface Notice {
  kind: "notice";
  heading: string;
  detail: string;
  busy?: boolean;
  actions?: Action[];
}

/** A tasklet in the list. Its conversation is fetched when it is opened. */
export interface Entry {
  id: string;
  title: string;
  model?: string;
  timestamp: string;
  /** The id of a theme colour. */
  colour: string;
  /** Whether later tasklets replaced all that it wrote on the listed lines. */
  overwritten: boolean;
  /** How many lines of the file it wrote last. */
  lines: number;
}

export interface Listing {
  kind: "listing";
  /** "Line 12", or "Lines 12–20". */
  place: string;
  /** "3 tasklets". */
  count: string;
  note?: string;
  /** Newest first. */
  entries: Entry[];
  picked?: string;
  /** Conversations fetched under another value may be outdated. */
  revision: string;
}

export type View = Notice | Listing;

export type ToPage =
  | { type: "view"; view: View }
  | { type: "tasklet"; tasklet: Tasklet }
  | { type: "tasklet-failed"; id: string; message: string };

export type FromPage =
  { type: "ready" } | { type: "fetch"; id: string } | { type: "pick"; id: string } | { type: "action"; action: Action };
