// The messages between the extension and the page in its panel.

import type { Story, Survival, Turn } from "../../wasm/js/api.ts";

/** Something that a button on the page can ask for. The page cannot name a command. */
export type Action = "show" | "cancel" | "retry" | "log" | "install" | "fetch" | "check" | "import";

/** The commands, without "tracelet.", that the page may run on a tasklet or a prompt. */
export const VERBS = [
  "goToCode",
  "openPrevious",
  "compareWithCurrent",
  "openChanges",
  "openAllChanges",
  "copyPrompt",
  "copyMarkdown",
  "packTasklet",
  "editPrompt",
  "blameSession",
  "retitle",
  "revertTasklet",
  "forgetTasklet",
  "forgetPrompt",
] as const;
export type Verb = (typeof VERBS)[number];

/** What a command acts on: a tasklet, and perhaps one of its files or prompts. */
export interface Target {
  root: string;
  /** Empty for a session, and for a prompt that belongs to no tasklet. */
  id: string;
  path?: string;
  /** Whether the path is a name in the work tree, and not the one that the tasklet knew. */
  current?: boolean;
  session?: string;
  prompt?: string;
}

/** How a part of the page runs a command on its own tasklet. */
export type Ask = (verb: Verb, part?: Omit<Target, "root" | "id">) => void;

/** What the panel says when it has no tasklet to list. */
export interface Notice {
  kind: "notice";
  heading: string;
  detail: string;
  /** Whether agents are being recorded, and the next step. */
  diagnosis?: string[];
  /** What an import would bring. It stands first, with its button. */
  offer?: { heading: string; detail: string };
  busy?: boolean;
  actions?: Action[];
}

/** A tasklet in the list. Its conversation is fetched when it is opened. */
export interface Entry {
  id: string;
  title: string;
  model?: string;
  /** The teammate who shared it. */
  author?: string;
  /** Whether it was read from a transcript afterwards. */
  imported?: boolean;
  /** Whether a person gave it its title. */
  retitled?: boolean;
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
  actions?: Action[];
}

/** One prompt of a session's history. */
export interface Single {
  kind: "turn";
  /** "Prompt 2 of 5". */
  place: string;
  note: string;
  turn: Turn;
}

export type View = Notice | Listing | Single;

export type ToPage =
  | { type: "view"; view: View }
  | { type: "story"; story: Story }
  | { type: "tasklet-failed"; id: string; message: string }
  | { type: "survival"; id: string; survival: Survival | string };

export type FromPage =
  | { type: "ready" }
  | { type: "fetch"; id: string }
  | { type: "pick"; id: string }
  | { type: "action"; action: Action }
  | { type: "verb"; verb: Verb; target: Omit<Target, "root"> };
