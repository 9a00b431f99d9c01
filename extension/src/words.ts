// Wording that the editor and the panel share. It runs in both, so it imports only types.

import type { Imported, Synced } from "../../wasm/js/api.ts";

export function plural(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

const UNITS: readonly [Intl.RelativeTimeFormatUnit, number][] = [
  ["year", 365 * 86400],
  ["month", 30 * 86400],
  ["week", 7 * 86400],
  ["day", 86400],
  ["hour", 3600],
  ["minute", 60],
];
const relative = new Intl.RelativeTimeFormat("en");

/** "3 days ago". A time in the future, from another machine's clock, is "just now". */
export function age(timestamp: string, now: number = Date.now()): string {
  const seconds = (now - Date.parse(timestamp)) / 1000;
  if (Number.isNaN(seconds)) return "";
  const unit = UNITS.find(([, size]) => seconds >= size);
  return unit ? relative.format(-Math.floor(seconds / unit[1]), unit[0]) : "just now";
}

/** A model's name without its provider. */
export function modelName(model: string | undefined): string {
  return model?.slice(model.lastIndexOf("/") + 1) ?? "";
}

export function dollars(cost: number): string {
  return cost < 0.005 ? "under $0.01" : `$${cost.toFixed(2)}`;
}

/** Joins the facts that are known. */
export function facts(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(" · ");
}

/** Puts text on one line, without the characters that would reorder what is drawn after it. */
export function oneLine(text: string): string {
  return text.replace(/[\s\p{Cc}\u202a-\u202e\u2066-\u2069]+/gu, " ").trim();
}

/** Makes text mean itself in Markdown: no emphasis, tag, image or link, not even a bare address. */
export function escapeMarkdown(text: string): string {
  return oneLine(text).replace(/[!-/:-@[-`{-~]/g, "\\$&");
}

/** Makes text mean itself in a quick pick, where `$(name)` would be an icon. */
export function label(text: string): string {
  return oneLine(text).replaceAll("$(", "\\$(");
}

/** Makes text mean itself in a notification, where `[a](command:b)` would be a link. */
export function unlinked(text: string): string {
  return oneLine(text).replaceAll("](", "] (");
}

/** What a sync did, in one sentence. */
export function synced(repository: string, done: Synced, fetchOnly: boolean): string {
  const received = done.received > 0 ? plural(done.received, "tasklet") : "no new tasklets";
  if (fetchOnly) return `Fetched ${received} from ${done.remote} into ${repository}.`;
  if (done.question) return `Sent nothing from ${repository} to ${done.remote}, and received ${received}.`;
  const sent = done.sent > 0 ? done.sent.toLocaleString("en") : "none";
  return `Synced ${repository} with ${done.remote}: received ${received}, sent ${sent}.`;
}

/** What an import did, what it was good for, and what it could not read. */
export function imported(repository: string, done: Imported): string {
  const { sessions, known, answered, skipped, warnings = [] } = done;
  const said = [`Imported ${plural(sessions, "session")} into ${repository}.`];
  if (sessions === 0)
    said[0] = known > 0 ? `Nothing is new in ${repository}.` : `Found no past session of ${repository}.`;
  if (answered?.lines) {
    const lines = `${answered.partial ? "at least " : ""}${plural(answered.lines, "line")}`;
    said.push(`Now ${lines} in ${plural(answered.files, "file")} ${answered.lines === 1 ? "has" : "have"} an answer.`);
    if (answered.try) said.push(`Try ${answered.try}.`);
  } else if (answered && !answered.partial) {
    said.push("No imported line is in the work tree today.");
  }
  const transcripts = new Set(skipped.map(({ transcript }) => transcript)).size;
  const logged = [
    transcripts > 0 && `${plural(transcripts, "transcript")} with skipped records`,
    warnings.length > 0 && plural(warnings.length, "warning"),
  ].filter(Boolean);
  if (logged.length > 0) said.push(`The log lists ${logged.join(", and ")}.`);
  return said.join(" ");
}

/** "a, b, c and 2 others", since a notification does not scroll. */
export function some(names: string[]): string {
  const most = 3;
  const rest = names.length > most ? ` and ${plural(names.length - most, "other")}` : "";
  return names.slice(0, most).join(", ") + rest;
}

/** Names the files whose text before an imported tasklet its transcript does not tell. */
export function noBefore(files: string[]): string {
  return `No "before" is known for ${some(files)}.`;
}

/** "31 of 40 lines remain". */
export function remaining({ remaining: left, written }: { remaining: number; written: number }): string {
  if (written === 0) return "It wrote no new lines";
  return `${left.toLocaleString("en")} of ${plural(written, "line")} ${left === 1 ? "remains" : "remain"}`;
}

/** "a.py → b.py", or the one name of a file that kept it. */
export function fromTo(from: string | undefined, to: string): string {
  return from && from !== to ? `${from} → ${to}` : to;
}
